#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/filter_schema.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_report.h"
#include "libtracker/io/volumes/scan_file.h"

namespace bonetrack {
namespace {

void allow_only(const JsonValue& object, const std::vector<std::string_view>& known) {
  for (const std::string& key : object.keys()) {
    if (std::ranges::find(known, lower_case(key)) != known.end()) continue;
    object.fail(
        fmt::format("has the unknown field {}; its fields are {}", excerpt(key), fmt::join(known, ", ")));
  }
}

std::vector<JsonValue> list_in(const JsonValue& object, std::string_view key, std::size_t limit) {
  const std::optional<JsonValue> list = object.find(key);
  return list ? list->items(limit) : std::vector<JsonValue>();
}

Pose parse_pose(const JsonValue& matrix) {
  const std::optional<Pose> pose = pose_from_matrix(matrix.numbers(16), true);
  if (!pose) matrix.fail("must be a rotation and a translation, as a 4 x 4 matrix by rows");
  return *pose;
}

std::vector<Filter> parse_chain(const JsonValue& filters, std::string_view key) {
  std::vector<Filter> chain;
  for (const JsonValue& item : list_in(filters, key, kMaxFilters)) {
    std::optional<Filter> filter = filter_named(item["type"].text());
    if (!filter) item["type"].fail("must be sobel, contrast, gaussian or sharpen");
    std::vector<std::string_view> known{"type"};
    for (const FilterParameter& parameter : filter_parameters(*filter)) {
      known.push_back(parameter.name);
      if (const auto value = item.find(parameter.name))
        *parameter.value = value->number(parameter.least, parameter.greatest);
    }
    allow_only(item, known);
    chain.push_back(*filter);
  }
  return chain;
}

FilterSettings parse_filter_settings(const JsonValue& object) {
  allow_only(object, {"radiograph", "drr", "step_mm", "intensity", "cutoff"});
  FilterSettings settings{.radiograph_filters = parse_chain(object, "radiograph"),
                          .drr_filters = parse_chain(object, "drr")};
  if (const auto step = object.find("step_mm")) settings.ray_caster.step_mm = step->number(0.005, 1e4);
  if (const auto intensity = object.find("intensity"))
    settings.ray_caster.intensity = intensity->number(0.005, 1e11);
  if (const auto cutoff = object.find("cutoff")) settings.ray_caster.cutoff = cutoff->number(0, 1);
  return settings;
}

std::map<std::string, std::string> parse_texts(const JsonValue& object) {
  std::map<std::string, std::string> texts;
  for (const std::string& key : object.keys()) texts[key] = object[key].text();
  return texts;
}

TrackInputs parse_inputs(const JsonValue& object) {
  allow_only(object, {"cameras", "bones"});
  TrackInputs inputs;
  for (const JsonValue& camera : list_in(object, "cameras", kMaxCameras)) {
    allow_only(camera, {"frame_offset", "stamps"});
    inputs.cameras.push_back(
        {camera["frame_offset"].number(-kMaxFrames, kMaxFrames), parse_texts(camera["stamps"])});
  }
  for (const JsonValue& bone : list_in(object, "bones", kMaxBones)) inputs.bones.push_back(parse_texts(bone));
  return inputs;
}

SharedRig parse_rig(const JsonValue& cameras) {
  Rig rig;
  for (const JsonValue& camera : cameras.items(kMaxCameras)) {
    allow_only(camera, {"matrix", "time_offset_frames", "measured"});
    CameraCorrection& added = rig.emplace_back();
    added.corrected_from_calibrated = parse_pose(camera["matrix"]);
    added.time_offset_frames = camera["time_offset_frames"].number(-kMaxFrames, kMaxFrames);
    const JsonValue measured = camera["measured"];
    allow_only(measured, {"time_offset_frames", "time_offset_uncertainty_frames", "correction_pixels"});
    added.measured = parse_camera_report(measured);
  }
  return shared_rig(std::move(rig));
}

class ProjectReader {
 public:
  ProjectReader(const std::filesystem::path& file, const Job& job) : project_{.file = file}, job_(&job) {}

  Project read(const JsonValue& root) {
    allow_only(root, {"format", "version", "cameras", "bones", "render_size", "simplex_offsets",
                      "background_threshold", "frames_per_second", "pairing", "current_track", "tracks",
                      "inputs", "window"});
    for (const JsonValue& camera : root["cameras"].items(kMaxCameras)) add_camera(camera);
    if (project_.cameras.empty()) root["cameras"].fail("must hold a camera");
    for (const JsonValue& bone : list_in(root, "bones", kMaxBones)) add_bone(bone);
    if (const auto size = root.find("render_size")) {
      const std::vector<double> sides = size->numbers(2, 1, kMaxImageSide);
      project_.render_size = {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
    }
    if (const auto offsets = root.find("simplex_offsets"))
      std::ranges::copy(offsets->numbers(6), project_.simplex_offsets.begin());
    if (const auto threshold = root.find("background_threshold"))
      project_.background_threshold = threshold->number(0, 1);
    if (const auto rate = root.find("frames_per_second")) project_.frame_rate = rate->number(1e-3, 1e7);
    if (const auto pairing = root.find("pairing"))
      project_.pairing = choice<Pairing>(*pairing, kPairingNames);
    for (const JsonValue& track : list_in(root, "tracks", kMaxNamedTracks)) add_track(track);
    if (!project_.tracks.empty()) project_.current_track = project_.tracks.back().name;
    if (const auto current = root.find("current_track")) {
      project_.current_track = current->text();
      if (!has_track(project_.current_track)) current->fail("must be the name of one of the tracks");
    }
    name_unnamed_track();
    if (const auto inputs = root.find("inputs")) project_.inputs = parse_inputs(*inputs);
    if (const auto window = root.find("window")) project_.window = parse_texts(*window);
    return std::move(project_);
  }

 private:
  [[nodiscard]] std::filesystem::path path(const JsonValue& value) const {
    if (value.text().empty() || value.text().find('\0') != std::string::npos) value.fail("must be a path");
    return locate(project_.file, value.text(), *job_);
  }

  /// The enumerator at the place of the value's text among `names`.
  template <class Enum>
  static Enum choice(const JsonValue& value, std::span<const char* const> names) {
    const auto found = std::find(names.begin(), names.end(), value.text());
    if (found == names.end()) value.fail(fmt::format("must be one of {}", fmt::join(names, ", ")));
    return static_cast<Enum>(found - names.begin());
  }

  [[nodiscard]] bool has_track(const std::string& name) const {
    return std::ranges::find(project_.tracks, name, &NamedTrack::name) != project_.tracks.end();
  }

  /// Version 0.1 could write a track with no name, which now stands for the current track.
  void name_unnamed_track() {
    const auto track = std::ranges::find(project_.tracks, "", &NamedTrack::name);
    if (track == project_.tracks.end()) return;
    std::string name = "unnamed";
    for (int number = 2; has_track(name); ++number) name = fmt::format("unnamed {}", number);
    track->name = name;
    if (project_.current_track.empty()) project_.current_track = name;
    job_->warn(fmt::format("{}: its track with no name is now called '{}'", project_.file.string(), name));
  }

  void add_camera(const JsonValue& object) {
    allow_only(object,
               {"calibration", "calibration_unit", "video", "frame_offset", "mirror", "lookup_table",
                "apply_lens", "distorted", "name_dash", "filters", "flip_vertical", "invert", "move"});
    CameraSource camera{.calibration = path(object["calibration"]), .video = path(object["video"])};
    if (const auto unit = object.find("calibration_unit")) {
      if (unit->text() != "mm" && unit->text() != "cm") unit->fail("must be mm or cm");
      if (unit->text() == "cm") camera.calibration_unit = LengthUnit::kCentimetre;
    }
    if (const auto offset = object.find("frame_offset"))
      camera.frame_offset = offset->number(-kMaxFrames, kMaxFrames);
    if (const auto mirror = object.find("mirror")) camera.mirror = mirror->boolean();
    if (const auto flip = object.find("flip_vertical")) camera.flip_vertical = flip->boolean();
    if (const auto invert = object.find("invert")) camera.invert = invert->boolean();
    if (const auto move = object.find("move")) std::ranges::copy(move->numbers(6), camera.move.begin());
    if (const auto table = object.find("lookup_table")) camera.lookup_table = path(*table);
    if (const auto lens = object.find("apply_lens")) camera.apply_lens = lens->boolean();
    if (const auto distorted = object.find("distorted")) camera.distorted = distorted->boolean();
    if (const auto dash = object.find("name_dash"))
      camera.name_dash = choice<NameDash>(*dash, kNameDashNames);
    if (const auto filters = object.find("filters")) camera.filters = parse_filter_settings(*filters);
    project_.cameras.push_back(std::move(camera));
  }

  void add_bone(const JsonValue& object) {
    allow_only(object, {"name", "file", "voxel_size", "flip", "label", "surface", "pivot", "colour", "shown",
                        "locked", "tracked", "series", "mesh_unit", "legacy_placement", "material",
                        "background", "group", "arrangement", "coordinate_system"});
    BoneSource bone{.file = path(object["file"])};
    const std::optional<JsonValue> name = object.find("name");
    bone.name = name ? name->text() : default_bone_name(bone.file);
    if (const auto size = object.find("voxel_size")) {
      const std::vector<double> edges = size->numbers(3, kMinVoxelSize, kMaxVoxelSize);
      bone.voxel_size = Vec3{edges[0], edges[1], edges[2]};
    }
    if (const auto flip = object.find("flip")) {
      const std::vector<JsonValue> axes = flip->items(3);
      if (axes.size() != 3) flip->fail("must be a list of three times true or false");
      std::ranges::transform(axes, bone.flip.begin(), &JsonValue::boolean);
    }
    if (const auto label = object.find("label")) {
      allow_only(*label, {"file", "value", "layer"});
      const std::optional<JsonValue> layer = label->find("layer");
      bone.label = {path((*label)["file"]), (*label)["value"].integer(1, 65535),
                    layer ? layer->integer(0, kMaxBones - 1) : 0};
    }
    if (const auto surface = object.find("surface")) bone.surface = path(*surface);
    if (const auto pivot = object.find("pivot")) bone.pivot = parse_pose(*pivot);
    if (const auto colour = object.find("colour"))
      std::ranges::copy(colour->numbers(3, 0, 1), bone.colour.emplace().begin());
    if (const auto shown = object.find("shown")) bone.shown = shown->boolean();
    if (const auto locked = object.find("locked")) bone.locked = locked->boolean();
    if (const auto tracked = object.find("tracked")) bone.tracked = tracked->boolean();
    if (const auto group = object.find("group")) bone.group = group->text();
    if (const auto arrangement = object.find("arrangement")) bone.arrangement = parse_pose(*arrangement);
    if (const auto system = object.find("coordinate_system")) bone.coordinate_system = parse_pose(*system);
    read_file_settings(object, bone);
    project_.bones.push_back(std::move(bone));
  }

  static void read_file_settings(const JsonValue& object, BoneSource& bone) {
    if (const auto series = object.find("series")) bone.series = series->text();
    if (const auto unit = object.find("mesh_unit")) {
      if (unit->text() == "cm") bone.mesh_unit = LengthUnit::kCentimetre;
      if (unit->text() == "m") bone.mesh_unit = LengthUnit::kMetre;
      if (unit->text() != symbol_of(bone.mesh_unit)) unit->fail("must be mm, cm or m");
    }
    if (const auto legacy = object.find("legacy_placement")) bone.legacy_placement = legacy->boolean();
    if (const auto material = object.find("material"))
      bone.material = choice<Material>(*material, kMaterialNames);
    if (const auto background = object.find("background")) bone.background = background->integer(0, 65535);
  }

  /// One track while it is read.
  struct Records {
    std::vector<SharedSettings> settings{};
    std::vector<SharedRig> rigs{};
    std::vector<BoneTrack> bones{};
    std::array<int, 2> frames{};  ///< The least and the greatest that the present list may hold.
  };

  void add_track(const JsonValue& object) {
    allow_only(object, {"name", "settings", "rigs", "poses", "notes", "cut_off"});
    const std::string name = object["name"].text();
    if (has_track(name)) object["name"].fail("is also the name of another track");
    Records records{.bones = std::vector<BoneTrack>(project_.bones.size()), .frames = {0, kMaxFrames - 1}};
    for (const JsonValue& item : list_in(object, "settings", kMaxPoses))
      records.settings.push_back(shared_settings(parse_texts(item)));
    for (const JsonValue& item : list_in(object, "rigs", kMaxPoses)) records.rigs.push_back(parse_rig(item));
    add_records(object, records);
    if (const auto cut_off = object.find("cut_off")) {
      allow_only(*cut_off, {"poses", "notes"});
      records.frames = {-kMaxFrames, -1};
      add_records(*cut_off, records);
    }
    project_.tracks.emplace_back(name, std::move(records.bones));
  }

  void add_records(const JsonValue& object, Records& records) {
    for (const JsonValue& pose : list_in(object, "poses", kMaxPoses)) add_pose(pose, records);
    for (const JsonValue& note : list_in(object, "notes", kMaxPoses)) add_note(note, records);
  }

  /// The bone and the frame of a pose or a note.
  std::pair<BoneTrack*, int> place_of(const JsonValue& object, Records& records) {
    BoneTrack& track = records.bones[object["bone"].integer(0, static_cast<int>(records.bones.size()) - 1)];
    const int frame = object["frame"].integer(records.frames[0], records.frames[1]);
    slots_ += std::max(frame + 1 - track.end_frame(), 0);
    if (slots_ > kMaxPoses)
      object.fail(fmt::format("takes the tracks past the limit of {} frames in all", kMaxPoses));
    track.lengthen(frame + 1);
    return {&track, frame};
  }

  void add_pose(const JsonValue& object, Records& records) {
    allow_only(object, {"bone", "frame", "matrix", "settings", "rig"});
    const auto [track, frame] = place_of(object, records);
    if (track->at(frame).pose) object.fail("is a second pose for its bone and frame");
    PoseRecord record{.pose = parse_pose(object["matrix"])};
    if (const auto settings = object.find("settings"))
      record.settings = records.settings[settings->integer(0, static_cast<int>(records.settings.size()) - 1)];
    if (const auto rig = object.find("rig"))
      record.rig = records.rigs[rig->integer(0, static_cast<int>(records.rigs.size()) - 1)];
    track->set(frame, std::move(record));
  }

  void add_note(const JsonValue& object, Records& records) {
    allow_only(object, {"bone", "frame", "locked", "cost", "uncertainty", "doubt", "tolerance", "accepted"});
    const auto [track, frame] = place_of(object, records);
    PoseRecord record = track->at(frame);
    if (const auto locked = object.find("locked")) record.locked = locked->boolean();
    if (const auto cost = object.find("cost")) record.quality.cost = cost->number();
    if (const auto uncertainty = object.find("uncertainty")) {
      const std::vector<double> both = uncertainty->numbers(2, 0);
      record.quality.uncertainty = PoseError{both[0], both[1]};
    }
    if (const auto tolerance = object.find("tolerance")) {
      const std::vector<double> both = tolerance->numbers(2, 0);
      record.quality.tolerance = {both[0], both[1]};
    }
    if (const auto flag = object.find("doubt")) record.quality.flag = flag->text();
    if (const auto accepted = object.find("accepted")) record.quality.accepted = accepted->boolean();
    track->set(frame, std::move(record));
  }

  Project project_;
  const Job* job_;
  std::int64_t slots_ = 0;
};

}  // namespace

bool is_project_name(const std::filesystem::path& file) {
  return extension_of(file) == ".bonetrack";
}

Project parse_project(const Text& text, const Job& job) {
  const JsonDocument document(text);
  const JsonValue root = document.root();
  if (root["format"].text() != "bonetrack-project") root["format"].fail("must be \"bonetrack-project\"");
  const double version = root["version"].number(1);
  if (version > kProjectVersion) {
    throw InputError(text.file,
                     fmt::format("the project has version {}, and this Bonetrack reads up to version {}; "
                                 "install a newer Bonetrack",
                                 version, kProjectVersion));
  }
  Project project = ProjectReader(text.file, job).read(root);
  // Its poses are of the volumes as they were placed then.
  for (BoneSource& bone : project.bones) bone.legacy_placement |= version < 2 && placement_may_differ(bone);
  return project;
}

}  // namespace bonetrack
