#include <fmt/core.h>

#include <chrono>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/hint_options.h"
#include "app/cli/scene_options.h"
#include "app/cli/track_output.h"
#include "app/cli/track_report.h"
#include "libtracker/base/error.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/names.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::cli {
namespace {

TrackOptions read_options(const Arguments& arguments, const Project& project, const Trial& trial) {
  const FrameRange range = selected_frames(arguments, trial);
  const std::vector<int> bones = selected_bones(arguments, trial);
  TrackOptions options{
      .method = choice_named<Method>(method_names(), arguments.text("--method")),
      .cost = choice_named<Cost>(cost_names(), arguments.text("--cost")),
      .first_frame = range.first,
      .last_frame = range.last,
      .bones = bones,
      .start = starting_poses(arguments, project, trial, bones),
      .keep_keys = arguments.has("--keep-keys"),
      .hints = read_hints(arguments, trial),
      .steady = !arguments.has("--no-steady"),
      .contact = arguments.has("--contact"),
      .seed = static_cast<std::uint64_t>(arguments.integer("--seed")),
      .threads = arguments.has("--threads") ? arguments.integer("--threads") : 0,
      .guess = choice_named<Guess>(guess_names(), arguments.text("--guess")),
      .swarm = {arguments.integer("--particles"), arguments.integer("--max-epochs"),
                arguments.integer("--max-stalls"), -arguments.number("--range"), arguments.number("--range")},
      .repeats = arguments.integer("--repeats")};
  if (options.keep_keys && options.start.empty())
    throw InputError("--keep-keys needs poses to keep; give them with --start");
  if (arguments.has("--filters") && options.method == Method::kAuto && options.cost != Cost::kNcc &&
      options.cost != Cost::kSad) {
    warnings_job().warn("--filters only changes the classic costs; add --method pso or simplex to use them");
  }
  return options;
}

void run_track(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const Project project = open_scene(arguments);
  const Trial trial = load_trial(project, warnings_job());
  const TrackOptions options = read_options(arguments, project, trial);
  std::optional<Tracks> truth;
  if (arguments.has("--truth"))
    truth = fit_to_trial(arguments.path("--truth"), read_poses(arguments, arguments.path("--truth")), trial,
                         options.bones);
  check_outputs(arguments, project);

  const std::unique_ptr<gpu::Device> device = open_device(arguments);
  TerminalJob terminal("Tracking");
  const TrackResult result = track(*device, trial, options, terminal.job());
  if (result.stopped && result.poses.empty())
    throw Interrupted("no frame was finished, so nothing is written");
  save_result(arguments, project, options, result, settings_record(options, *device));
  if (arguments.has("--report")) {
    const std::chrono::duration<double> total = std::chrono::steady_clock::now() - start;
    write_file(arguments.path("--report"),
               report_json(trial, options, result, truth, *device, total.count()));
  }
  terminal.note("Wrote " + arguments.path("--output").string());
  fmt::print("{}", summary_text(trial, result));
  if (truth) fmt::print("{}", accuracy_text(accuracy_of(result, *truth, trial)));
  print_profile(*device);
  if (result.stopped) throw Interrupted("the finished frames are saved");
}

Option count_option(const char* name, const char* help, int fallback, int greatest) {
  return {.name = name,
          .kind = Kind::kInteger,
          .help = help,
          .value_name = "N",
          .fallback = std::to_string(fallback),
          .least = 1,
          .greatest = 1.0 * greatest};
}

}  // namespace

Command track_command() {
  const SwarmSettings swarm;
  return {.name = "track",
          .summary = "Find the bones and track them through the video",
          .details =
              "With no other flag it finds every bone and tracks every frame. The output has every frame and "
              "bone,\n"
              "with NaN where there is no pose. Ctrl-C keeps the finished frames.",
          .options = with_scene_options(
              {{.name = "-o,--output",
                .kind = Kind::kPath,
                .help = "A .tra, an XMALab .csv, or a .bonetrack project",
                .value_name = "OUT.tra",
                .required = true},
               {.name = "--start",
                .kind = Kind::kPath,
                .help = "Starting poses; a bone with none is searched for",
                .value_name = "F.tra"},
               {.name = "--keep-keys",
                .kind = Kind::kFlag,
                .help = "The starting poses stay exactly as they are"},
               point_option(),
               landmark_option(),
               {.name = "--method",
                .help = "pso and simplex are the classic ones",
                .fallback = "auto",
                .choices = method_names()},
               {.name = "--cost",
                .help = "auto is zncc for a CT bone, gradient for a mesh, and ncc under pso and simplex",
                .fallback = "auto",
                .choices = cost_names()},
               {.name = "--report",
                .kind = Kind::kPath,
                .help = "Write each pose's cost, uncertainty and flag",
                .value_name = "F.json"},
               {.name = "--truth",
                .kind = Kind::kPath,
                .help = "Print the error against these poses",
                .value_name = "F.tra"},
               {.name = "--contact",
                .kind = Kind::kFlag,
                .help = "Softly penalise bones that pass through each other"},
               {.name = "--no-steady", .kind = Kind::kFlag, .help = "Leave out the fit over time"},
               {.name = "--seed",
                .kind = Kind::kInteger,
                .help = "The same seed, input and device give the same bytes",
                .value_name = "N",
                .fallback = "1",
                .least = 0},
               {.name = "--guess",
                .help = "Classic: where each frame starts",
                .fallback = "current",
                .choices = guess_names()},
               count_option("--repeats", "Classic: searches in each frame", 1, 1000),
               count_option("--particles", "pso: the size of the swarm", swarm.particles, 10000),
               count_option("--max-epochs", "pso: the most epochs", swarm.max_epochs, 1000000),
               count_option("--max-stalls", "pso: the epochs without gain that end it", swarm.max_stalls,
                            1000000),
               {.name = "--range",
                .kind = Kind::kNumber,
                .help = "pso: particles start within this many mm and degrees",
                .fallback = fmt::format("{}", swarm.high),
                .least = 0,
                .greatest = 1000},
               save_as_option()}),
          .run = run_track};
}

}  // namespace bonetrack::cli
