#include "app/cli/track_output.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) ||
         fs::absolute(a).lexically_normal() == fs::absolute(b).lexically_normal();
}

void add_to_project(const Arguments& arguments, const Project& project, const TrackResult& result,
                    Tracks tracks, const PoseSettings& settings) {
  Project receiver = receiving_project(arguments.path("--output"), project);
  const std::string name = arguments.text("--save-as");
  const auto named = [&] { return std::ranges::find(receiver.tracks, name, &NamedTrack::name); };
  NamedTrack old = named() == receiver.tracks.end() ? NamedTrack{} : *named();
  old.tracks.resize(tracks.size());
  for (std::size_t bone = 0; bone < tracks.size(); ++bone) {
    const std::size_t frames = std::max(old.tracks[bone].size(), tracks[bone].size());
    old.tracks[bone].resize(frames);
    tracks[bone].resize(frames);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      if (!old.tracks[bone][frame]) old.tracks[bone][frame] = tracks[bone][frame];
    }
  }
  for (const PoseReport& report : result.poses) {
    PoseNote& note = old.notes[{report.bone, report.frame}];
    if (note.locked) continue;
    old.tracks[report.bone][report.frame] = tracks[report.bone][report.frame];
    note = {.cost = report.cost, .flag = report.flag};
    if (report.uncertainty) note.uncertainty = {report.uncertainty->mm, report.uncertainty->degrees};
  }
  store_track(receiver, name, old.tracks, settings);
  named()->notes = std::move(old.notes);
  write_project(arguments.path("--output"), receiver);
}

}  // namespace

Tracks starting_poses(const Arguments& arguments, const Project& project, const Trial& trial,
                      const std::vector<int>& bones) {
  Tracks start = given_poses(arguments, "--start", project, trial, bones).value_or(Tracks{});
  if (start.empty() || arguments.has("--start") || arguments.has("--keep-keys")) return start;
  for (const auto& [place, note] :
       find_track(project, arguments.has("--track") ? arguments.text("--track") : "").notes) {
    const auto [bone, frame] = place;
    if (!note.locked && !note.flag.empty() && frame < std::ssize(start.at(bone))) start[bone][frame].reset();
  }
  return start;
}

void check_outputs(const Arguments& arguments, const Project& project) {
  check_poses_can_be_saved(arguments.path("--output"), project);
  if (!arguments.has("--report")) return;
  const fs::path report = arguments.path("--report");
  for (const std::string other : {"TRIAL", "--output", "--start", "--truth"}) {
    if (arguments.has(other) && is_same_file(report, arguments.path(other)))
      throw InputError(report, "the report would replace the file of " + other + "; name another");
  }
  check_writable(report);
}

void save_result(const Arguments& arguments, const Project& project, const TrackOptions& options,
                 const TrackResult& result, const PoseSettings& settings) {
  const fs::path file = arguments.path("--output");
  const bool in_place = arguments.has("--start") && is_same_file(file, arguments.path("--start"));
  Tracks tracks = options.keep_keys || in_place ? options.start : result.tracks;
  for (const PoseReport& report : result.poses)
    tracks[report.bone][report.frame] = result.tracks[report.bone][report.frame];
  if (is_project_name(file)) {
    add_to_project(arguments, project, result, std::move(tracks), settings);
  } else {
    save_poses(arguments, file, project, tracks, settings);
  }
}

}  // namespace bonetrack::cli
