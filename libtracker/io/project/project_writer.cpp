// Written as text rather than through a JSON library, to keep a pose on one line: projects then compare well
// under version control.

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_schema.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using Items = std::vector<std::string>;

std::string field(std::string_view key, const std::string& value) {
  return fmt::format("{}: {}", json_string(key), value);
}

template <typename Value>
std::string plain_field(std::string_view key, const Value& value) {
  return field(key, fmt::to_string(value));
}

template <typename Values>
std::string list_on_line(const Values& values) {
  return fmt::format("[{}]", fmt::join(values, ", "));
}

std::string object_on_line(const Items& fields) {
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

/// One item a line between the two `brackets`, indented.
std::string block(std::string_view brackets, const Items& items) {
  if (items.empty()) return std::string(brackets);
  std::string text(1, brackets.front());
  for (const char letter : fmt::format("\n{}", fmt::join(items, ",\n"))) {
    text += letter;
    if (letter == '\n') text += "  ";
  }
  return text + '\n' + brackets.back();
}

std::string path_field(std::string_view key, const fs::path& owner, const fs::path& path) {
  const std::string relative = relative_to(owner, path);
  const std::string value = json_string(relative);
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  if (value.find(kReplacement) != std::string::npos && relative.find(kReplacement) == std::string::npos) {
    throw InputError(path, "its name is not in UTF-8, so a project cannot hold it; rename it");
  }
  return field(key, value);
}

std::string format_chain(std::vector<Filter> chain) {
  Items items;
  for (Filter& filter : chain) {
    Items fields{field("type", json_string(lower_case(filter_name(filter))))};
    for (const FilterParameter& parameter : filter_parameters(filter))
      fields.push_back(plain_field(parameter.name, *parameter.value));
    items.push_back(object_on_line(fields));
  }
  return block("[]", items);
}

std::string format_camera(const CameraSource& camera, const fs::path& file) {
  Items fields{path_field("calibration", file, camera.calibration),
               field("calibration_unit",
                     json_string(camera.calibration_unit == LengthUnit::kCentimetre ? "cm" : "mm")),
               path_field("video", file, camera.video),
               plain_field("frame_offset", camera.frame_offset),
               plain_field("mirror", camera.mirror),
               plain_field("apply_lens", camera.apply_lens)};
  if (!camera.lookup_table.empty()) fields.push_back(path_field("lookup_table", file, camera.lookup_table));
  const RayCaster& caster = camera.filters.ray_caster;
  fields.push_back(field(
      "filters",
      block("{}",
            {field("radiograph", format_chain(camera.filters.radiograph_filters)),
             field("drr", format_chain(camera.filters.drr_filters)), plain_field("step_mm", caster.step_mm),
             plain_field("intensity", caster.intensity), plain_field("cutoff", caster.cutoff)})));
  return block("{}", fields);
}

std::string format_bone(const BoneSource& bone, const fs::path& file) {
  Items fields{field("name", json_string(bone.name)), path_field("file", file, bone.file)};
  if (const auto& size = bone.voxel_size)
    fields.push_back(field("voxel_size", list_on_line(std::array{size->x, size->y, size->z})));
  if (bone.flip != std::array<bool, 3>{}) fields.push_back(field("flip", list_on_line(bone.flip)));
  if (const auto& label = bone.label) {
    fields.push_back(field(
        "label", object_on_line({path_field("file", file, label->file), plain_field("value", label->value),
                                 plain_field("layer", label->layer)})));
  }
  if (!bone.surface.empty()) fields.push_back(path_field("surface", file, bone.surface));
  if (bone.pivot) fields.push_back(field("pivot", list_on_line(matrix_from_pose(*bone.pivot, true))));
  if (bone.colour) fields.push_back(field("colour", list_on_line(*bone.colour)));
  if (!bone.shown) fields.push_back(plain_field("shown", false));
  if (bone.locked) fields.push_back(plain_field("locked", true));
  if (!bone.tracked) fields.push_back(plain_field("tracked", false));
  return block("{}", fields);
}

std::string format_texts(const std::map<std::string, std::string>& texts) {
  Items fields;
  for (const auto& [key, value] : texts) fields.push_back(field(key, json_string(value)));
  return block("{}", fields);
}

std::string format_notes(const NamedTrack& named) {
  // A number that the reader would refuse, such as the endless uncertainty of an unseen bone, is left out.
  const auto fits = [](double value) { return value >= -1e12 && value <= 1e12; };
  Items notes;
  for (const auto& [place, note] : named.notes) {
    Items fields{plain_field("bone", place[0]), plain_field("frame", place[1])};
    if (note.locked) fields.push_back(plain_field("locked", true));
    if (note.cost && fits(*note.cost)) fields.push_back(plain_field("cost", *note.cost));
    if (note.uncertainty && std::ranges::all_of(*note.uncertainty, fits))
      fields.push_back(field("uncertainty", list_on_line(*note.uncertainty)));
    if (!note.flag.empty()) fields.push_back(field("doubt", json_string(note.flag)));
    notes.push_back(object_on_line(fields));
  }
  return block("[]", notes);
}

std::string format_track(const NamedTrack& named) {
  Items all_settings;
  for (const PoseSettings& settings : named.settings) {
    Items fields;
    for (const auto& [key, value] : settings) fields.push_back(field(key, json_string(value)));
    all_settings.push_back(object_on_line(fields));
  }
  Items poses;
  for (std::size_t bone = 0; bone < named.tracks.size(); ++bone) {
    for (int frame = 0; frame < std::ssize(named.tracks[bone]); ++frame) {
      const std::optional<Pose>& pose = named.tracks[bone][frame];
      if (!pose) continue;
      Items fields{plain_field("bone", bone), plain_field("frame", frame)};
      if (bone < named.made_by.size() && named.made_by[bone].contains(frame)) {
        fields.push_back(plain_field("settings", named.made_by[bone].at(frame)));
      }
      fields.push_back(field("matrix", list_on_line(matrix_from_pose(*pose, true))));
      poses.push_back(object_on_line(fields));
    }
  }
  Items fields{field("name", json_string(named.name)), field("settings", block("[]", all_settings)),
               field("poses", block("[]", poses))};
  if (!named.notes.empty()) fields.push_back(field("notes", format_notes(named)));
  return block("{}", fields);
}

}  // namespace

std::string format_project(const Project& project, const fs::path& file) {
  Items cameras;
  Items bones;
  Items tracks;
  for (const CameraSource& camera : project.cameras) cameras.push_back(format_camera(camera, file));
  for (const BoneSource& bone : project.bones) bones.push_back(format_bone(bone, file));
  for (const NamedTrack& track : project.tracks) tracks.push_back(format_track(track));
  Items fields{field("format", json_string("bonetrack-project")),
               plain_field("version", kProjectVersion),
               field("cameras", block("[]", cameras)),
               field("bones", block("[]", bones)),
               field("render_size", list_on_line(project.render_size)),
               field("simplex_offsets", list_on_line(project.simplex_offsets))};
  if (project.background_threshold)
    fields.push_back(plain_field("background_threshold", *project.background_threshold));
  if (project.frame_rate) fields.push_back(plain_field("frames_per_second", *project.frame_rate));
  if (!tracks.empty()) fields.push_back(field("current_track", json_string(project.current_track)));
  fields.push_back(field("tracks", block("[]", tracks)));
  if (!project.window.empty()) fields.push_back(field("window", format_texts(project.window)));
  return block("{}", fields) + '\n';
}

void write_project(const fs::path& file, const Project& project) {
  std::error_code missing;
  if (std::filesystem::file_size(file, missing) > 0 && !missing)
    parse_project(read_text(file, kMaxTableBytes), {});
  const Text text{file, format_project(project, file)};
  if (text.content.size() > kMaxTableBytes) {
    throw InputError(file, fmt::format("the project would pass the limit of {} MiB; save the track as a .tra",
                                       kMaxTableBytes >> 20U));
  }
  parse_project(text, {});
  write_file(file, text.content);
}

}  // namespace bonetrack
