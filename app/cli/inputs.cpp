#include "app/cli/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/cli/frame/terminal.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

TrackFile stored_poses(const Arguments& arguments, const Project& project) {
  TrackFile content{
      .tracks = find_track(project, arguments.has("--track") ? arguments.text("--track") : "").tracks,
      .names = bone_names(project)};
  std::size_t frames = 1;
  for (const Track& track : content.tracks) frames = std::max(frames, track.size());
  for (Track& track : content.tracks) track.resize(frames);
  return content;
}

bool looks_like_radians(const Tracks& tracks) {
  double greatest = 0;
  for (const Track& track : tracks) {
    for (const std::optional<Pose>& pose : track) {
      const SixNumbers six = pose ? six_from_pose(*pose) : SixNumbers{};
      greatest = std::max({greatest, std::abs(six[3]), std::abs(six[4]), std::abs(six[5])});
    }
  }
  return greatest > 0 && greatest <= 2 * std::numbers::pi;
}

}  // namespace

std::vector<Option> with_trial_options(std::vector<Option> own) {
  own.push_back({.name = "--calibration-unit",
                 .help = "The unit of the calibrations (default mm, or what the project says)",
                 .choices = {"mm", "cm"}});
  own.push_back({.name = "--frame-rate",
                 .kind = Kind::kNumber,
                 .help = "Frames a second, in place of what the videos or the project say",
                 .least = 1e-3,
                 .greatest = 1e7});
  own.push_back({.name = "--relink",
                 .kind = Kind::kPath,
                 .help = "Look for the trial's missing files in this folder",
                 .value_name = "DIR"});
  return own;
}

std::vector<Option> with_pose_options(std::vector<Option> own) {
  own.push_back({.name = "--track",
                 .help = "Which of a project's tracks to read (default: its current one)",
                 .value_name = "NAME"});
  own.push_back({.name = "--track-unit",
                 .help = "The unit of the poses that are read",
                 .fallback = "mm",
                 .choices = {"mm", "cm"}});
  own.push_back({.name = "--track-angles",
                 .help = "The angles of poses that are read as six numbers",
                 .fallback = "degrees",
                 .choices = {"degrees", "radians"}});
  own.push_back({.name = "--track-layout",
                 .help = "The layout of the poses that are read",
                 .fallback = "auto",
                 .choices = {"auto", "rows", "columns", "six"}});
  return own;
}

Option save_as_option() {
  return {.name = "--save-as",
          .help = "The track's name, when the output is a project",
          .value_name = "NAME",
          .fallback = "tracked"};
}

void apply_trial_options(const Arguments& arguments, Project& project) {
  if (arguments.has("--calibration-unit")) {
    for (CameraSource& camera : project.cameras)
      camera.calibration_unit = length_unit(arguments, "--calibration-unit");
  }
  if (arguments.has("--frame-rate")) project.frame_rate = arguments.number("--frame-rate");
  if (arguments.has("--relink")) relink(project, arguments.path("--relink"), warnings_job());
}

Project open_project(const Arguments& arguments, const fs::path& file) {
  Project project = read_project(file, warnings_job());
  apply_trial_options(arguments, project);
  return project;
}

void apply_filter_files(const std::vector<fs::path>& files, Project& project) {
  if (files.size() > 1 && files.size() != project.cameras.size()) {
    throw InputError(fmt::format("--filters is given {} times for {} cameras; give it once, or once for each",
                                 files.size(), project.cameras.size()));
  }
  for (std::size_t index = 0; !files.empty() && index < project.cameras.size(); ++index) {
    FilterSettings& filters = project.cameras[index].filters;
    filters = read_filters(files[index % files.size()], filters);
  }
}

TrackFile read_poses(const Arguments& arguments, const fs::path& file) {
  if (is_project_name(file)) return stored_poses(arguments, read_project(file, {}));
  TrackHints hints{.unit = length_unit(arguments, "--track-unit"),
                   .radians = arguments.text("--track-angles") == "radians"};
  if (const std::string layout = arguments.text("--track-layout"); layout != "auto") {
    hints.matrix = layout != "six";
    hints.by_rows = layout == "rows";
  }
  TrackFile content = read_track_file(file, hints);
  if (!content.layout.matrix && !arguments.has("--track-angles") && looks_like_radians(content.tracks)) {
    warnings_job().warn(fmt::format(
        "{}: all its angles are small; if they are in radians, say so with --track-angles radians",
        file.string()));
  }
  return content;
}

std::optional<Tracks> given_poses(const Arguments& arguments, const std::string& flag, const Project& project,
                                  const Trial& trial, const std::vector<int>& chosen) {
  if (arguments.has(flag))
    return fit_to_trial(arguments.path(flag), read_poses(arguments, arguments.path(flag)), trial, chosen);
  if (project.tracks.empty() && !arguments.has("--track")) return std::nullopt;
  return fit_to_trial(project.file, stored_poses(arguments, project), trial);
}

Tracks required_poses(const Arguments& arguments, const std::string& flag, const Project& project,
                      const Trial& trial, const std::vector<int>& chosen) {
  std::optional<Tracks> tracks = given_poses(arguments, flag, project, trial, chosen);
  if (!tracks)
    throw InputError(project.file, fmt::format("the trial holds no poses; give them with {} F.tra", flag));
  return std::move(*tracks);
}

Project receiving_project(const fs::path& file, const Project& project) {
  std::error_code ignored;
  if (!is_present(file)) return project;
  Project existing = read_project(file, {});
  if (fs::equivalent(file, project.file, ignored)) {
    // Another command may have saved a track since this one began.
    Project merged = project;
    merged.tracks = std::move(existing.tracks);
    return merged;
  }
  if (bone_names(existing) != bone_names(project)) {
    throw InputError(file, "this project has other bones than the trial; save the poses under another name");
  }
  return existing;
}

void check_poses_can_be_saved(const fs::path& file, const Project& project) {
  std::error_code ignored;
  if (is_project_name(file)) {
    receiving_project(file, project);
  } else if (fs::equivalent(file, project.file, ignored)) {
    throw InputError(file, "the poses would replace the trial; name another file");
  }
  check_writable(file);
}

void save_poses(const Arguments& arguments, const fs::path& file, const Project& project,
                const Tracks& tracks, const PoseSettings& settings) {
  if (is_project_name(file)) {
    Project receiver = receiving_project(file, project);
    store_track(receiver, arguments.text("--save-as"), tracks, settings);
    write_project(file, receiver);
  } else if (extension_of(file) == ".csv") {
    write_file(file, format_xmalab_tracks(tracks, bone_names(project), LengthUnit::kMillimetre));
  } else {
    write_tracks(file, tracks);
  }
}

LengthUnit length_unit(const Arguments& arguments, const std::string& flag) {
  return arguments.has(flag) && arguments.text(flag) == "cm" ? LengthUnit::kCentimetre
                                                             : LengthUnit::kMillimetre;
}

std::vector<std::string> bone_names(const Project& project) {
  std::vector<std::string> names;
  names.reserve(project.bones.size());
  for (const BoneSource& bone : project.bones) names.push_back(bone.name);
  return names;
}

}  // namespace bonetrack::cli
