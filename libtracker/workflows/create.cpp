#include "libtracker/workflows/create.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/format_1_frames.h"
#include "libtracker/workflows/import.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/segment.h"
#include "libtracker/workflows/source_options.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// A flag that names a camera.
struct Switch {
  const char* flag;
  const char* help;
  void (*set)(CameraSource& camera);
};
constexpr std::array<Switch, 6> kSwitches{
    {{"--mirror", "Swap left and right in this camera's images",
      [](CameraSource& camera) { camera.mirror = true; }},
     {"--no-mirror", "Take back --mirror", [](CameraSource& camera) { camera.mirror = false; }},
     {"--flip-vertical", "Swap top and bottom in this camera's images",
      [](CameraSource& camera) { camera.flip_vertical = true; }},
     {"--no-flip-vertical", "Take back --flip-vertical",
      [](CameraSource& camera) { camera.flip_vertical = false; }},
     {"--invert", "Bone is bright in this camera's images (default: as they show)",
      [](CameraSource& camera) { camera.invert = true; }},
     {"--no-invert", "Bone is dark in them", [](CameraSource& camera) { camera.invert = false; }}}};

CameraSource& camera_at(std::vector<CameraSource>& cameras, int index, const std::string& flag) {
  if (index < std::ssize(cameras)) return cameras[index];
  throw InputError(fmt::format("{} {}: the cameras are 0 to {}", flag, index, cameras.size() - 1));
}

void move_camera(const std::string& text, std::vector<CameraSource>& cameras) {
  const std::size_t colon = text.find(':');
  std::vector<std::string> words = split_list(text.substr(colon + 1));
  words.insert(words.begin(), text.substr(0, colon));
  std::vector<double> numbers;
  for (const std::string& word : words) {
    if (const std::optional<double> number = parse_number(word); number && std::abs(*number) < 1e4)
      numbers.push_back(*number);
  }
  if (words.size() != 7 || numbers.size() != 7 || numbers[0] != std::abs(std::round(numbers[0])))
    throw InputError(
        fmt::format("--move-camera {}: give a camera and six numbers, as in 1:0,0,0,0,0,0.2", text));
  std::copy(numbers.begin() + 1, numbers.end(),
            camera_at(cameras, static_cast<int>(numbers[0]), "--move-camera").move.begin());
}

/// The values of an option that comes once for each of `count` things, or not at all.
template <class Value>
std::vector<Value> one_each(std::vector<Value> values, const std::string& flag, std::size_t count,
                            const char* things, bool one_for_all = false) {
  if (one_for_all && values.size() == 1 && count > 0) values.resize(count, values.front());
  if (values.empty() || values.size() == count) return values;
  throw InputError(fmt::format("{} is given {} times for {} {}; give it once for each", flag, values.size(),
                               count, things));
}

bool replaces_videos(const CreateSettings& settings) {
  return !settings.from.empty() && settings.calibrations.empty() && !settings.videos.empty();
}

void add_cameras(const CreateSettings& settings, std::vector<CameraSource>& cameras) {
  if (replaces_videos(settings)) {
    const auto videos = one_each(settings.videos, "--video", cameras.size(), "cameras");
    for (std::size_t index = 0; index < videos.size(); ++index) cameras[index].video = videos[index];
    return;
  }
  if (!settings.from.empty() && settings.videos.empty()) {
    const auto files = one_each(settings.calibrations, "--calibration", cameras.size(), "cameras");
    for (std::size_t index = 0; index < files.size(); ++index) {
      cameras[index].calibration = files[index];
      cameras[index].move = {};
    }
    return;
  }
  // Poses or markers that were measured elsewhere need no cameras.
  const bool needs_cameras = settings.from.empty() && settings.poses.empty() && settings.capture.file.empty();
  if (settings.calibrations.size() != settings.videos.size() ||
      (needs_cameras && cameras.size() + settings.videos.size() == 0))
    throw InputError(
        "give a --calibration and a --video for each camera, or a trial with --from; with no cameras, give "
        "the --poses");
  for (std::size_t index = 0; index < settings.videos.size(); ++index)
    cameras.push_back({.calibration = settings.calibrations[index], .video = settings.videos[index]});
}

NameDash name_dash_named(const std::string& name) {
  return static_cast<NameDash>(std::find(kNameDashNames.begin(), kNameDashNames.end(), name) -
                               kNameDashNames.begin());
}

Loaded open_source(const CreateSettings& settings, RunFiles& files, const Job& job) {
  if (!is_project_name(settings.from) ||
      !(settings.trial.pairing || settings.name_dash || settings.distorted))
    return open_trial(settings.from, {.need = Need::kProject, .slicer_files = true}, files, job);
  // Only what format 1 could not say. Its other settings are those that its poses were found with.
  const auto state = [&](Project& project) {
    if (settings.trial.pairing) project.pairing = pairing_named(settings.trial.pairing);
    for (CameraSource& camera : project.cameras) {
      if (settings.name_dash) camera.name_dash = name_dash_named(*settings.name_dash);
      camera.distorted = camera.distorted || settings.distorted;
    }
  };
  Loaded loaded{.snapshot = snapshot_as_stated(settings.from, state, files, job)};
  loaded.project = loaded.snapshot->project;
  return loaded;
}

void correct_cameras(const CreateSettings& settings, std::vector<CameraSource>& cameras) {
  for (const auto& [flag, help, set] : kSwitches) {
    if (!settings.switches.contains(flag)) continue;
    const auto opposite = settings.switches.find(fmt::format("--no{}", std::string_view(flag).substr(1)));
    for (const int camera : settings.switches.at(flag)) {
      if (opposite != settings.switches.end() && std::ranges::count(opposite->second, camera) > 0)
        throw InputError(fmt::format("give {} {} or {} {}, not both", flag, camera, opposite->first, camera));
      set(camera_at(cameras, camera, flag));
    }
  }
  for (const std::string& move : settings.moves) move_camera(move, cameras);
  if (settings.undistorted && settings.distorted)
    throw InputError("give --undistorted or --distorted, not both");
  const auto offsets = one_each(settings.frame_offsets, "--frame-offset", cameras.size(), "cameras");
  const auto tables = one_each(settings.lookup_tables, "--lookup-table", cameras.size(), "cameras");
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    if (!offsets.empty()) cameras[index].frame_offset = offsets[index];
    if (!tables.empty()) cameras[index].lookup_table = tables[index] == "none" ? fs::path() : tables[index];
    if (settings.undistorted || settings.distorted) {
      cameras[index].apply_lens = settings.distorted;
      cameras[index].distorted = settings.distorted;
    }
    if (settings.name_dash) cameras[index].name_dash = name_dash_named(*settings.name_dash);
  }
}

void describe_volumes(const CreateSettings& settings, std::span<BoneSource> bones) {
  const auto backgrounds = one_each(settings.backgrounds, "--background", bones.size(), "bones", true);
  for (std::size_t index = 0; index < backgrounds.size(); ++index)
    bones[index].background = backgrounds[index];
  const auto tiffs = std::ranges::count_if(bones, is_image_stack, &BoneSource::file);
  const auto sizes = one_each(settings.voxel_sizes, "--voxel-size", tiffs, "TIFF volumes", true);
  const auto flips = one_each(settings.flips, "--flip", tiffs, "TIFF volumes", true);
  std::size_t tiff = 0;
  for (BoneSource& bone : bones) {
    if (!is_image_stack(bone.file)) continue;
    OptionTable table = table_of(bone);
    if (!sizes.empty()) table.set("--voxel-size", {sizes[tiff]});
    if (!flips.empty()) table.set("--flip", {flips[tiff]});
    ++tiff;
  }
}

/// A CT without labels is segmented into `folder`.
void add_bones(const CreateSettings& settings, const fs::path& folder, std::vector<BoneSource>& bones,
               const Job& job) {
  const auto old = std::ssize(bones);
  for (const fs::path& file : settings.bones)
    bones.push_back({.name = default_bone_name(file), .file = file, .material = Material::kAuto});
  if (!settings.ct.empty()) bones.push_back({.file = settings.ct, .material = Material::kAuto});
  // What is said of files is meant for the new bones, if there are any.
  const auto meant = [&] { return std::span(bones).subspan(old == std::ssize(bones) ? 0 : old); };
  describe_volumes(settings, meant());
  if (settings.ct.empty() && !settings.labels.empty())
    throw InputError("--labels needs --ct; a volume that holds one bone alone is given with --bone");
  if (!settings.ct.empty()) {
    BoneSource ct = bones.back();
    bones.pop_back();
    if (settings.labels.empty()) apply(BoneFileSettings{.series = settings.trial.bone_files.series}, ct);
    const fs::path labels = settings.labels.empty() ? segment_into(folder, ct, job) : settings.labels;
    std::ranges::move(bones_from_labels(ct, labels), std::back_inserter(bones));
  }
  for (BoneSource& bone : meant()) apply(settings.trial.bone_files, bone);
  if (bones.empty()) throw InputError("give the bones with --bone, or their CT with --ct");
  if (!settings.names) return;
  const std::vector<std::string> names = split_list(*settings.names);
  if (names.size() != bones.size())
    throw InputError(fmt::format("--names has {} names for {} bones", names.size(), bones.size()));
  for (std::size_t bone = 0; bone < names.size(); ++bone) bones[bone].name = names[bone];
}

void change_sources(const CreateSettings& settings, const fs::path& folder, Project& project, RunFiles& files,
                    const Job& job) {
  add_cameras(settings, project.cameras);
  correct_cameras(settings, project.cameras);
  add_bones(settings, folder, project.bones, job);
  TrialSettings rest = settings.trial;
  rest.bone_files = {};
  apply(rest, project, files, job);
}

void store_poses(const CreateSettings& settings, Loaded& loaded, RunFiles& files, const Job& job) {
  std::vector<PoseFile> parts;
  for (const fs::path& file : settings.poses)
    parts.push_back(read_poses(file, settings.reading, "the file of --poses", files, job));
  PoseFile poses = parts.size() == 1 ? parts.front() : join_poses(parts, {});
  if (std::ranges::all_of(parts, [](const PoseFile& part) { return part.names.empty(); }))
    poses.names.clear();
  poses.frame_rate = parts.front().frame_rate;
  if (!loaded.frame_rate()) loaded.project.frame_rate = poses.frame_rate;
  store_result(loaded.project, parts.size() == 1 ? utf8_from_path(poses.file.stem()) : "imported",
               import_poses(poses, loaded, job), job);
}

/// An option of one camera or bone, which is left as it is unless the option is given. `how` ends its help.
template <class Source>
Option option_of(const std::string& key, const char* how = "") {
  Source source;
  Option option = table_of(source).option(key);
  option.help += how;
  option.fallback.clear();
  return option;
}

}  // namespace

void declare(OptionTable& table, CreateSettings& settings) {
  const auto add = [&](auto& member, const char* name, const char* value_name, const char* help) {
    table.add(member, {.name = name, .help = help, .value_name = value_name});
  };
  add(settings.from, "--from", "TRIAL", "Start from this .cfg or project, which may be the output");
  constexpr const char* kEachCamera = "; once for each camera";
  table.add(settings.calibrations,
            option_of<CameraSource>(
                "--calibration",
                "; once for each camera. With --from and no --video, in place of its calibrations"));
  table.add(
      settings.videos,
      option_of<CameraSource>(
          "--video", "; once for each camera. With --from and no --calibration, in place of its videos"));
  table.add(settings.bones, option_of<BoneSource>("--bone", "; once for each"));
  table.add(settings.voxel_sizes, option_of<BoneSource>("--voxel-size", "; once for all, or once for each"));
  table.add(settings.flips, option_of<BoneSource>("--flip", ", marked by 1; as --voxel-size"));
  add(settings.ct, "--ct", "PATH", "A CT, as a file or a DICOM folder; without --labels it is segmented");
  add(settings.labels, "--labels", "PATH",
      "The CT's label map, or a folder of masks; each label becomes a bone");
  add(settings.names, "--names", "a,b", "The names of all the bones, in order");
  table.add(settings.backgrounds, option_of<BoneSource>("--background", "; once for all, or once for each"));
  for (const auto& [flag, help, set] : kSwitches)
    table.add(settings.switches[flag], {.name = flag, .help = help, .value_name = "CAMERA", .least = 0});
  add(settings.moves, "--move-camera", "CAMERA:X,Y,Z,YAW,PITCH,ROLL",
      "Correct a calibration by this motion in the camera's own axes, in mm and degrees");
  table.add(settings.frame_offsets, option_of<CameraSource>("--frame-offset", kEachCamera));
  table.add(settings.lookup_tables, option_of<CameraSource>("--lookup-table", kEachCamera));
  table.add(settings.undistorted, option_of<CameraSource>("--undistorted"));
  table.add(settings.distorted, option_of<CameraSource>("--distorted"));
  table.add(settings.name_dash, option_of<CameraSource>("--name-dash"));
  add(settings.filters, "--filters", "F.vie", "Once for all cameras, or once for each");
  add(settings.poses, "--poses", "F.tra",
      "Store these poses as a track, named after the file; or once for each bone, in their order");
  add(settings.force, "--force", "", "Replace an existing project");
  declare(table, settings.trial);
  declare(table, settings.reading);
  declare(table, settings.capture);
}

Trial load_changed(Project& project, const Job& job) {
  Trial trial = load_trial(project, job);
  for (NamedTrack& track : project.tracks) track.set_bone_count(static_cast<int>(project.bones.size()));
  // A CT has no use for a material.
  for (std::size_t bone = 0; bone < project.bones.size(); ++bone) {
    std::optional<Material>& material = project.bones[bone].material;
    if (material == Material::kAuto && !trial.bones[bone].is_material_open) material.reset();
  }
  follow_inputs(project, job);
  return trial;
}

void change_project(const CreateSettings& settings, Project& project, RunFiles& files, const Job& job) {
  change_sources(settings, project.file.parent_path(), project, files, job);
}

Loaded create_project(const fs::path& file, const CreateSettings& settings, RunFiles& files, const Job& job) {
  if (!is_project_name(file)) throw InputError(file, "a project's name ends in .bonetrack");
  const bool in_place = is_same_file(settings.from, file);
  if (is_present(file) && !in_place && !settings.force)
    throw InputError(file,
                     "it exists, and may hold tracks; replace it with --force, or change it with --from");
  if (!in_place &&
      std::ranges::any_of(settings.poses, [&](const fs::path& poses) { return is_same_file(poses, file); }))
    throw InputError(file, "it is also the file of --poses, which would be lost; name another");

  Loaded loaded{.project = {.file = file}};
  if (!settings.from.empty()) loaded = open_source(settings, files, job);
  files.claim_in_place(file, {"the trial"});
  Project& project = loaded.project;
  // With other videos it is another trial, to which the poses do not belong.
  if (replaces_videos(settings) && !in_place) {
    project.tracks.clear();
    project.current_track.clear();
    project.events.clear();
    project.motion_capture.reset();
    const bool offset = std::ranges::any_of(
        project.cameras, [](const CameraSource& camera) { return camera.frame_offset != 0; });
    if ((offset && settings.frame_offsets.empty()) || (project.frame_rate && !settings.trial.frame_rate))
      job.warn(settings.from.string() +
               ": its frame offsets and frame rate are taken over; if those of the new videos differ, give "
               "--frame-offset and --frame-rate");
  }
  change_sources(settings, file.parent_path(), project, files, job);
  apply(FilterFiles{settings.filters}, project, files);
  loaded.trial = load_changed(project, job);
  if (!settings.poses.empty()) store_poses(settings, loaded, files, job);
  link_motion_capture(settings.capture, loaded, files, job);

  const SavedProject saved = save_project(file, project, loaded.snapshot, {}, job);
  if (!saved.snapshot)
    throw InputError(file, "another program has just changed " + saved.conflicts.front() +
                               "; nothing is written, so run this again");
  loaded.snapshot = saved.snapshot;
  project = saved.snapshot->project;
  if (saved.merged) loaded.trial = load_trial(project, {});
  return loaded;
}

}  // namespace bonetrack
