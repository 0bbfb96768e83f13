#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

/// The values of an option that comes once for each of `count` things, or not at all.
std::vector<std::string> one_each(const Arguments& arguments, const std::string& flag, std::size_t count,
                                  const char* things, bool one_for_all = false) {
  std::vector<std::string> values = arguments.texts(flag);
  if (one_for_all && values.size() == 1 && count > 0) values.resize(count, values.front());
  if (values.empty() || values.size() == count) return values;
  throw InputError(fmt::format("{} is given {} times for {} {}; give it once for each", flag, values.size(),
                               count, things));
}

Vec3 triple(const std::string& flag, const std::string& text, double least, double greatest) {
  const std::vector<std::string> words = split_list(text);
  Vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    result[axis] = words.size() == 3 ? parse_number(words[axis]).value_or(-1) : -1;
    if (result[axis] >= least && result[axis] <= greatest) continue;
    throw InputError(
        fmt::format("{} {}: give three numbers from {} to {}, as in 1,1,1", flag, text, least, greatest));
  }
  return result;
}

void add_cameras(const Arguments& arguments, Project& project) {
  const std::vector<fs::path> calibrations = arguments.paths("--calibration");
  const std::vector<fs::path> videos = arguments.paths("--video");
  for (std::size_t index = 0; index < std::min(calibrations.size(), videos.size()); ++index) {
    project.cameras.push_back({.calibration = calibrations[index], .video = videos[index]});
  }
  if (calibrations.size() != videos.size() || project.cameras.empty()) {
    throw InputError("give a --calibration and a --video for each camera, or a trial with --from");
  }
}

void correct_cameras(const Arguments& arguments, std::vector<CameraSource>& cameras) {
  for (const std::string& text : arguments.texts("--mirror")) {
    const std::size_t camera = std::stoi(text);
    if (camera >= cameras.size())
      throw InputError(fmt::format("--mirror {}: the cameras are 0 to {}", text, cameras.size() - 1));
    cameras[camera].mirror = true;
  }
  const auto offsets = one_each(arguments, "--frame-offset", cameras.size(), "cameras");
  const auto tables = one_each(arguments, "--lookup-table", cameras.size(), "cameras");
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    if (!offsets.empty()) cameras[index].frame_offset = std::stoi(offsets[index]);
    if (!tables.empty())
      cameras[index].lookup_table = tables[index] == "none" ? fs::path() : path_from_utf8(tables[index]);
    if (arguments.has("--undistorted")) cameras[index].apply_lens = false;
  }
}

void add_bones(const Arguments& arguments, Project& project) {
  std::vector<BoneSource> added;
  for (const fs::path& file : arguments.paths("--bone"))
    added.push_back({.name = default_bone_name(file), .file = file});
  const auto tiffs = std::ranges::count_if(added, is_tiff_name, &BoneSource::file);
  const auto sizes = one_each(arguments, "--voxel-size", tiffs, "TIFF volumes", true);
  const auto flips = one_each(arguments, "--flip", tiffs, "TIFF volumes", true);
  std::size_t tiff = 0;
  for (BoneSource& bone : added) {
    if (!is_tiff_name(bone.file)) continue;
    if (!sizes.empty()) bone.voxel_size = triple("--voxel-size", sizes[tiff], kMinVoxelSize, kMaxVoxelSize);
    const Vec3 flip = flips.empty() ? Vec3{} : triple("--flip", flips[tiff], 0, 1);
    bone.flip = {flip.x != 0, flip.y != 0, flip.z != 0};
    ++tiff;
  }
  if (arguments.has("--ct") != arguments.has("--labels")) {
    throw InputError(
        "--ct and --labels go together; a volume that holds one bone alone is given with --bone");
  }
  if (arguments.has("--ct"))
    std::ranges::move(bones_from_labels(arguments.path("--ct"), arguments.path("--labels")),
                      std::back_inserter(added));
  std::ranges::move(added, std::back_inserter(project.bones));
  if (project.bones.empty()) throw InputError("give the bones with --bone, or with --ct and --labels");
  for (NamedTrack& track : project.tracks) track.tracks.resize(project.bones.size());
  if (!arguments.has("--names")) return;
  const std::vector<std::string> names = split_list(arguments.text("--names"));
  if (names.size() != project.bones.size()) {
    throw InputError(fmt::format("--names has {} names for {} bones", names.size(), project.bones.size()));
  }
  for (std::size_t bone = 0; bone < names.size(); ++bone) project.bones[bone].name = names[bone];
}

void run_new(const Arguments& arguments) {
  const fs::path output = arguments.path("--output");
  if (!is_project_name(output)) throw InputError(output, "a project's name ends in .bonetrack");
  std::error_code ignored;
  const bool in_place = arguments.has("--from") && fs::equivalent(arguments.path("--from"), output, ignored);
  if (is_present(output) && !in_place && !arguments.has("--force")) {
    throw InputError(output,
                     "it exists, and may hold tracks; replace it with --force, or change it with --from");
  }
  check_writable(output);
  const Job job = warnings_job();
  Project project{.file = output};
  if (arguments.has("--from")) project = read_project(arguments.path("--from"), job);
  if (arguments.has("--from") && !is_project_name(project.file)) load_slicer_files(project, job);
  add_cameras(arguments, project);
  correct_cameras(arguments, project.cameras);
  add_bones(arguments, project);
  apply_trial_options(arguments, project);
  apply_filter_files(arguments.paths("--filters"), project);

  const Trial trial = load_trial(project, job);
  if (arguments.has("--poses")) {
    store_track(project, utf8_from_path(arguments.path("--poses").stem()),
                required_poses(arguments, "--poses", project, trial),
                {{"imported", utf8_from_path(arguments.path("--poses").filename())}});
  }
  write_project(output, project);
  fmt::print(stderr, "Wrote {}: frames {}, cameras {}, bones {}\n", output.string(), trial.frame_count(),
             trial.views.size(), trial.bones.size());
}

Option path_option(const char* name, const char* value_name, const char* help, bool repeated) {
  return {.name = name, .kind = Kind::kPath, .help = help, .value_name = value_name, .repeated = repeated};
}

Option count_option(const char* name, const char* help) {
  return {.name = name,
          .kind = Kind::kInteger,
          .help = help,
          .least = 0,
          .greatest = kMaxFrames,
          .repeated = true};
}

}  // namespace

Command new_command() {
  return {
      .name = "new",
      .summary = "Make a project from calibrations, videos and bones, or from a CT and its label map",
      .details = "Every file is opened and checked. The project holds their paths, relative to itself.",
      .options = with_pose_options(with_trial_options(
          {{.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "The project to write",
            .value_name = "F.bonetrack",
            .required = true},
           path_option("--from", "TRIAL", "Start from this .cfg or project, which may be the output", false),
           path_option("--calibration", "FILE", "A camera's calibration; once for each camera", true),
           path_option("--video", "PATH", "A camera's video file or folder of images; once for each camera",
                       true),
           path_option("--bone", "PATH", "A volume, DICOM folder or mesh of one bone; once for each", true),
           {.name = "--voxel-size",
            .help = "In mm; once for all TIFF volumes, or once for each",
            .value_name = "X,Y,Z",
            .repeated = true},
           {.name = "--flip",
            .help = "1 reverses a TIFF volume's columns, rows or pages; as --voxel-size",
            .value_name = "0,0,0",
            .repeated = true},
           path_option("--ct", "PATH", "A CT in Hounsfield units, as a file or a DICOM folder", false),
           path_option("--labels", "FILE", "The CT's label map; each label becomes a bone", false),
           {.name = "--names", .help = "The names of all the bones, in order", .value_name = "a,b"},
           count_option("--mirror", "Swap left and right in this camera's images"),
           count_option("--frame-offset", "The video's frame that is frame 0; once for each camera"),
           path_option("--lookup-table", "F.csv",
                       "XMALab's undistortion table, or none; once for each camera", true),
           {.name = "--undistorted",
            .kind = Kind::kFlag,
            .help = "The images are undistorted already: ignore lens coefficients"},
           path_option("--filters", "F.vie", "Once for all cameras, or once for each", true),
           path_option("--poses", "F.tra", "Store these poses as a track, named after the file", false),
           {.name = "--force", .kind = Kind::kFlag, .help = "Replace an existing project"}})),
      .run = run_new};
}

}  // namespace bonetrack::cli
