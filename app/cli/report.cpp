#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/scene_options.h"
#include "app/cli/tracked_bones.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/report_page.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

/// The entries of a tracking run's record that are about `tracks`. It must have one for each pose, or a pose
/// that nothing has judged would pass for a good one.
TrackRecord matching_record(const Arguments& arguments, const Project& project, const Trial& trial,
                            const Tracks& tracks) {
  const fs::path file = arguments.path("--track-report");
  TrackRecord record = read_record(file);
  const auto refuse = [&](const std::string& cause) {
    throw InputError(file, cause + "; without --track-report the poses are judged anew");
  };
  if (record.bones != bone_names(project)) refuse("it is about other bones than the trial's");
  const std::vector<int> bones = selected_bones(arguments, trial);
  const FrameRange range = selected_frames(arguments, trial);
  Tracks unjudged = tracks;
  std::erase_if(record.poses, [&](const PoseReport& pose) {
    if (pose.frame >= trial.frame_count()) refuse("it is about a longer trial");
    unjudged[pose.bone][pose.frame].reset();
    return std::ranges::count(bones, pose.bone) == 0 || pose.frame < std::min(range.first, range.last) ||
           pose.frame > std::max(range.first, range.last);
  });
  for (const int bone : bones) {
    const auto first =
        std::ranges::find_if(unjudged[bone], [](const auto& pose) { return pose.has_value(); });
    if (first != unjudged[bone].end())
      refuse(fmt::format("it says nothing of {} in frame {}", record.bones[bone],
                         first - unjudged[bone].begin()));
  }
  return record;
}

/// What a project says of how its track was made. Where its poses differ in a setting, every value is listed.
PoseSettings stored_settings(const Arguments& arguments, const Project& project) {
  if (arguments.has("--poses")) return {};
  const NamedTrack& track = find_track(project, arguments.has("--track") ? arguments.text("--track") : "");
  std::map<std::string, std::vector<std::string>> values;
  for (const PoseSettings& settings : track.settings) {
    for (const auto& [name, value] : settings) {
      if (std::ranges::count(values[name], value) == 0) values[name].push_back(value);
    }
  }
  PoseSettings all;
  for (const auto& [name, list] : values) {
    for (const std::string& value : list) all[name] += (all[name].empty() ? "" : ", ") + value;
  }
  return all;
}

void run_report(const Arguments& arguments) {
  check_output(arguments, "--output", {"TRIAL", "--poses", "--track-report"});
  const Project project = open_scene(arguments);
  const Trial trial = load_trial(project, warnings_job());
  const Tracks tracks = selected_poses(arguments, project, trial);
  std::optional<TrackRecord> record;
  if (arguments.has("--track-report")) record = matching_record(arguments, project, trial, tracks);
  const std::unique_ptr<gpu::Device> device = open_device(arguments);
  TerminalJob terminal("Judging");
  if (!record) {
    record = judge_tracks(*device, trial, tracks, terminal.job());
    record->settings = stored_settings(arguments, project);
  }
  if (terminal.job().stopped()) throw Interrupted("nothing is written");
  const ReportOptions options{
      .title = arguments.has("--title") ? arguments.text("--title") : utf8_from_path(project.file.stem()),
      .worst_frames = arguments.integer("--worst")};
  write_file(arguments.path("--output"),
             format_report(*device, trial, tracks, *record, options, terminal.job()));
  terminal.note("Wrote " + arguments.path("--output").string());
  print_profile(*device);
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Write one HTML page with a track's curves, confidence and worst frames",
      .details =
          "The page needs no other file. Without --track-report, the poses are judged against the images.",
      .options =
          with_scene_options({poses_option(),
                              {.name = "-o,--output",
                               .kind = Kind::kPath,
                               .help = "The page to write",
                               .value_name = "OUT.html",
                               .required = true},
                              {.name = "--track-report",
                               .kind = Kind::kPath,
                               .help = "What `track --report` wrote with these poses",
                               .value_name = "F.json"},
                              {.name = "--title", .help = "The page's title (default: the trial's name)"},
                              {.name = "--worst",
                               .kind = Kind::kInteger,
                               .help = "How many of the worst frames are shown",
                               .value_name = "N",
                               .fallback = std::to_string(ReportOptions{}.worst_frames),
                               .least = 0,
                               .greatest = 100}}),
      .run = run_report};
}

}  // namespace bonetrack::cli
