#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"
#include "app/cli/track_report.h"
#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/workflows/track.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack::cli {
namespace {

std::vector<NamedTrack> chosen_tracks(const Arguments& arguments, const Project& project) {
  std::vector<NamedTrack> tracks{
      find_track(project, arguments.has("--track") ? arguments.text("--track") : "")};
  const auto is_unchecked = [](const PoseReport& pose) { return pose.quality.unchecked(); };
  for (const NamedTrack& track : project.tracks) {
    if (!arguments.has("--track") && track.name != tracks.front().name &&
        std::ranges::any_of(track.reports(), is_unchecked))
      tracks.push_back(track);
  }
  return tracks;
}

void run_judge(const Arguments& arguments) {
  const std::filesystem::path file = arguments.path("TRIAL");
  if (!is_project_name(file))
    throw InputError(file, "only a project holds flags; `bonetrack report` judges the poses of a .tra");
  Inputs inputs = read_scene(arguments);
  const Trial& trial = inputs.loaded.trial;
  const std::vector<NamedTrack> tracks = chosen_tracks(arguments, inputs.loaded.project);
  inputs.files.claim_in_place(file, {"the trial"});

  TerminalTools run(arguments, "Judging");
  Project project = inputs.loaded.project;
  for (const NamedTrack& track : tracks) {
    const NamedTrack poses = selected(track, inputs.selection, trial.frame_count());
    if (!poses.has_keys() && tracks.size() > 1) continue;
    const Tracked judged = judge(run.tools.device(), trial, poses, run.tools.job);
    if (run.tools.job.stopped()) break;
    store_track(project, track.name, judged.update);
    fmt::print("Judged {} poses of the track {}; {} suspect\n{}", judged.record.poses.size(),
               excerpt(track.name), std::ranges::count_if(judged.record.poses, &PoseReport::suspect),
               review_text(trial, judged.record.poses));
  }
  project.current_track = inputs.loaded.project.current_track;
  // A pose that someone has changed meanwhile is not the one that was judged.
  save_project(file, project, inputs.loaded.snapshot, Side::kTheirs, run.tools.job);
  run.finish("the tracks that were finished are saved");
}

}  // namespace

Command judge_command() {
  const Options own{
      {.name = "TRIAL", .kind = Kind::kPath, .help = "A .bonetrack project", .required = true},
      {.name = "--track",
       .help = "The track to judge (default: the current one, and any other that has unchecked poses)",
       .value_name = "NAME"},
      frames_option(),
      bones_option()};
  return {.name = "judge",
          .summary = "Check a project's poses against the images, and store their flags",
          .details = "No pose moves. Use it after an import, or after an input has changed.",
          .options = with_device_options(joined({own, options_of<TrialSettings>()})),
          .run = run_judge};
}

}  // namespace bonetrack::cli
