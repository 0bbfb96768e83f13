#include <fmt/core.h>

#include <chrono>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"
#include "app/cli/track_report.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/calibration_output.h"
#include "libtracker/workflows/track_output.h"
#include "libtracker/workflows/track_request.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

void run_track(const Arguments& arguments) {
  const auto began = std::chrono::steady_clock::now();
  EarlyDevice early = open_early(arguments);
  Inputs inputs = read_scene(arguments);
  const Trial& trial = inputs.loaded.trial;
  TrackOptions options = track_options_from(arguments.given(), trial, warnings_job());
  select(inputs.selection, options);
  std::optional<NamedTrack> start = read_given_poses(arguments, "--start", inputs);
  if (start && !arguments.has("--start")) start = trusted_keys(*start, options);
  std::optional<Tracks> truth;
  if (arguments.has("--truth"))
    truth = read_given_poses(arguments, "--truth", inputs)->poses(trial.frame_count());

  const fs::path file = arguments.path("--output");
  const bool in_place = is_same_file(file, given_path(arguments, "--start"));
  const std::string name = is_same_file(file, inputs.loaded.project.file)
                               ? result_track_name(arguments.given(), inputs.loaded.project, start,
                                                   options.keep_keys, warnings_job())
                               : arguments.text("--save-as");
  const TrackOutput output({file,
                            name,
                            in_place ? "the file of --start" : "",
                            {arguments.has("--report"), arguments.has("--write-calibrations")}},
                           inputs.loaded, inputs.files, warnings_job());
  if (arguments.has("--report")) inputs.files.claim_output(arguments.path("--report"));
  const CalibrationOutput calibrations(given_path(arguments, "--write-calibrations"), inputs.loaded,
                                       inputs.files, options.fixed_cameras);
  const RunPlace place{
      rig_to_hold(in_place && !is_project_name(file) ? *start : output.existing_track(), options), true,
      &inputs.loaded};

  TerminalTools run(arguments, "Tracking", std::move(early));
  Tracked tracked = track_from(run.tools.device(), trial, start, options, run.tools.job, place);
  const TrackResult& result = tracked.result;
  if (result.stopped && result.poses.empty())
    throw Interrupted("no frame was finished, so nothing is written");
  if (in_place) tracked.update.background = without_locks(*start);
  const fs::path written = output.save(tracked.update, result.stopped, run.tools.job);
  calibrations.save(tracked.rig, result.stopped, run.tools.job);
  if (arguments.has("--report")) {
    const std::chrono::duration<double> total = std::chrono::steady_clock::now() - began;
    write_record(arguments.path("--report"), tracked, truth, trial, total.count());
  }
  run.terminal.note("Wrote " + written.string());
  fmt::print("{}", summary_text(trial, result, tracked.rig));
  if (truth) fmt::print("{}", accuracy_text(accuracy_of(result, *truth, trial)));
  if (result.stopped) run.finish(saved_part_text(file, written));
  print_profile(run.tools.device());
}

}  // namespace

Command track_command() {
  return {.name = "track",
          .summary = "Find the bones and track them through the video",
          .details =
              "With no other flag it finds every bone and tracks every frame. The output has every frame and "
              "bone,\n"
              "with NaN where there is no pose. Ctrl-C keeps the finished frames.",
          .options = with_scene_options(
              joined({{output_option("OUT.tra", "A .tra, an XMALab .csv, or a .bonetrack project")},
                      track_input_options(),
                      {save_as_option(kTrackedName)},
                      options_of<TrackOptions>()})),
          .run = run_track};
}

}  // namespace bonetrack::cli
