#include <fmt/core.h>

#include <chrono>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/hint_options.h"
#include "app/cli/inputs.h"
#include "app/cli/track_report.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/track.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

TrackOptions read_options(const Arguments& arguments, const Inputs& inputs) {
  auto options = settings_of<TrackOptions>(arguments);
  select(inputs.selection, options);
  options.hints = read_hints(arguments, inputs.loaded.trial);
  options.threads = arguments.has("--threads") ? arguments.integer("--threads") : 0;
  if (arguments.has("--filters") && resolved(options).method == Method::kAuto)
    warnings_job().warn("--filters only changes the classic costs; add --method pso or simplex to use them");
  return options;
}

void write_record(const fs::path& file, const Tracked& tracked, const std::optional<Tracks>& truth,
                  const Trial& trial, double total_seconds) {
  TrackRecord record = tracked.record;
  record.total_seconds = total_seconds;
  for (std::size_t index = 0; truth && index < record.poses.size(); ++index)
    record.errors.push_back(error_of(record.poses[index], tracked.result, *truth, trial));
  write_file(destination(file, record.stopped), format_record(record));
}

void run_track(const Arguments& arguments) {
  const auto began = std::chrono::steady_clock::now();
  Inputs inputs = read_scene(arguments);
  const Trial& trial = inputs.loaded.trial;
  const TrackOptions options = read_options(arguments, inputs);
  std::optional<NamedTrack> start = read_given_poses(arguments, "--start", inputs);
  if (start && !arguments.has("--start")) start = trusted_keys(*start, options);
  std::optional<Tracks> truth;
  if (arguments.has("--truth"))
    truth = read_given_poses(arguments, "--truth", inputs)->poses(trial.frame_count());

  const fs::path file = arguments.path("--output");
  const bool in_place = is_same_file(file, given_path(arguments, "--start"));
  const TrackOutput output(
      {file, arguments.text("--save-as"), in_place ? "the file of --start" : "", arguments.has("--report")},
      inputs.loaded, inputs.files, warnings_job());
  if (arguments.has("--report")) inputs.files.claim_output(arguments.path("--report"));

  TerminalTools run(arguments, "Tracking");
  Tracked tracked = track_from(run.tools.device(), trial, start, options, run.tools.job);
  const TrackResult& result = tracked.result;
  if (result.stopped && result.poses.empty())
    throw Interrupted("no frame was finished, so nothing is written");
  if (in_place) tracked.update.background = without_locks(*start);
  const fs::path written = output.save(tracked.update, result.stopped, run.tools.job);
  if (arguments.has("--report")) {
    const std::chrono::duration<double> total = std::chrono::steady_clock::now() - began;
    write_record(arguments.path("--report"), tracked, truth, trial, total.count());
  }
  run.terminal.note("Wrote " + written.string());
  fmt::print("{}", summary_text(trial, result));
  if (truth) fmt::print("{}", accuracy_text(accuracy_of(result, *truth, trial)));
  if (result.stopped) run.finish(saved_part_text(file, written));
  print_profile(run.tools.device());
}

Option path_option(const char* name, const char* value_name, const char* help) {
  return {.name = name, .kind = Kind::kPath, .help = help, .value_name = value_name};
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
              joined({{output_option("OUT.tra", "A .tra, an XMALab .csv, or a .bonetrack project"),
                       path_option("--start", "F.tra", "Starting poses; a bone with none is searched for"),
                       point_option(), landmark_option(),
                       path_option("--report", "F.json", "Write each pose's cost, uncertainty and flag"),
                       path_option("--truth", "F.tra", "Print the error against these poses"),
                       save_as_option("tracked")},
                      options_of<TrackOptions>()})),
          .run = run_track};
}

}  // namespace bonetrack::cli
