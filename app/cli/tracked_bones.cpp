#include "app/cli/tracked_bones.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/scene_options.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

TrackedBones from_poses_alone(const Arguments& arguments, const fs::path& file) {
  TrackFile content = read_poses(arguments, file);
  TrackedBones tracked{.tracks = std::move(content.tracks)};
  for (std::size_t bone = 0; bone < tracked.tracks.size(); ++bone) {
    const std::string name = content.names.empty() ? fmt::format("bone{}", bone) : content.names[bone];
    tracked.bones.push_back({.name = name});
    tracked.project.bones.push_back({.name = name});
  }
  if (arguments.has("--frame-rate")) tracked.frame_rate = arguments.number("--frame-rate");
  return tracked;
}

TrackedBones from_trial(const Arguments& arguments, const fs::path& file, const fs::path& poses,
                        const std::string& bones_flag) {
  TrackedBones tracked{.project = open_project(arguments, file)};
  const Project& project = tracked.project;
  if (poses.empty() && project.tracks.empty())
    throw InputError(file, "the trial holds no poses; give them with --poses F.tra");
  // Videos are large, and are often archived before the results are worked out.
  const bool has_videos = std::ranges::all_of(project.cameras, is_present, &CameraSource::video);
  Trial trial = has_videos ? load_trial(project, warnings_job())
                           : Trial{.bones = load_bones(project.bones, warnings_job())};
  const std::vector<int> chosen = !bones_flag.empty() && arguments.has(bones_flag)
                                      ? parse_bones(arguments.text(bones_flag), trial.bones)
                                      : std::vector<int>{};
  const fs::path source = poses.empty() ? file : poses;
  TrackFile content = read_poses(arguments, source);
  tracked.tracks = has_videos ? fit_to_trial(source, std::move(content), trial, chosen)
                              : match_bones(source, std::move(content), bone_names(project), chosen);
  tracked.frame_rate = has_videos ? frame_rate_of(trial) : project.frame_rate;
  tracked.bones = std::move(trial.bones);
  return tracked;
}

}  // namespace

void TrackedBones::require_shapes(const std::string& purpose) const {
  if (!has_shapes())
    throw InputError(purpose + " needs the bones; name the trial, and give the poses with --poses");
}

double TrackedBones::required_rate() const {
  if (frame_rate) return *frame_rate;
  throw InputError("nothing says how many frames a second were recorded; give it with --frame-rate");
}

void TrackedBones::warn_of_unknown_centres() const {
  if (!has_shapes()) {
    warnings_job().warn(
        "without the trial the bones' centres are unknown, so the origin of each bone's frame stands in");
  }
}

std::vector<Option> with_result_options(const std::vector<Option>& own) {
  std::vector<Option> options{{.name = "INPUT",
                               .kind = Kind::kPath,
                               .help = "A .cfg or .bonetrack file; or a .tra or XMALab .csv on its own",
                               .required = true}};
  options.insert(options.end(), own.begin(), own.end());
  options.insert(options.end(), {poses_option(), frames_option()});
  return with_pose_options(with_trial_options(std::move(options)));
}

void keep_frames(Track& track, const FrameRange& range) {
  for (int frame = 0; frame < std::ssize(track); ++frame) {
    if (frame < std::min(range.first, range.last) || frame > std::max(range.first, range.last))
      track[frame].reset();
  }
}

TrackedBones read_tracked_bones(const Arguments& arguments, const fs::path& trial, const fs::path& poses,
                                const std::string& bones_flag) {
  TrackedBones tracked =
      trial.empty() ? from_poses_alone(arguments, poses) : from_trial(arguments, trial, poses, bones_flag);
  int frames = 0;
  for (const Track& track : tracked.tracks) frames = std::max(frames, static_cast<int>(track.size()));
  const FrameRange range = parse_frames(arguments.has("--frames") ? arguments.text("--frames") : ":", frames);
  for (Track& track : tracked.tracks) {
    track.resize(frames);
    keep_frames(track, range);
  }
  return tracked;
}

TrackedBones read_tracked_bones(const Arguments& arguments, const std::string& bones_flag) {
  const fs::path input = arguments.path("INPUT");
  if (arguments.has("--poses"))
    return read_tracked_bones(arguments, input, arguments.path("--poses"), bones_flag);
  const bool is_trial = is_project_name(input) || extension_of(input) == ".cfg";
  return is_trial ? read_tracked_bones(arguments, input, {}, bones_flag)
                  : read_tracked_bones(arguments, {}, input, bones_flag);
}

std::vector<int> posed_bones(const Arguments& arguments, const TrackedBones& tracked) {
  std::vector<int> bones = selected_bones(arguments, {.bones = tracked.bones});
  std::erase_if(bones, [&](int bone) {
    const bool empty =
        std::ranges::none_of(tracked.tracks[bone], [](const auto& pose) { return pose.has_value(); });
    if (empty && arguments.has("--bones"))
      throw InputError(fmt::format("{} has no pose in these frames", tracked.bones[bone].name));
    return empty;
  });
  if (bones.empty()) throw InputError("there is no pose in these frames");
  return bones;
}

void check_output(const Arguments& arguments, const std::string& flag,
                  const std::vector<std::string>& others) {
  if (!arguments.has(flag)) return;
  const fs::path file = arguments.path(flag);
  for (const std::string& other : others) {
    if (!arguments.has(other)) continue;
    std::error_code ignored;
    if (fs::equivalent(file, arguments.path(other), ignored) ||
        file.lexically_normal() == arguments.path(other).lexically_normal()) {
      throw InputError(file,
                       fmt::format("it is also the file of {}, which would be lost; name another", other));
    }
  }
  check_writable(file);
}

}  // namespace bonetrack::cli
