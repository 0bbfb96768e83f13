#include "libtracker/workflows/batch.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/names.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

void create_batch(const Arguments& arguments) {
  if (!arguments.has("--start"))
    throw InputError("--create needs the starting poses of all bones; give them with --start");
  BatchFile batch{.file = arguments.path("BATCH")};
  if (extension_of(batch.file) != ".xml") throw InputError(batch.file, "a batch file's name ends in .xml");
  Project project = open_project(arguments, arguments.path("--create"));
  apply_filter_files(arguments.paths("--filters"), project);
  const Trial trial = load_trial(project, warnings_job());
  const fs::path start = arguments.path("--start");
  if (is_project_name(start))
    throw InputError(start, "a batch starts from a .tra; make one with `bonetrack convert`");
  const TrackFile poses = read_poses(arguments, start);
  fit_to_trial(start, poses, trial);
  const FrameRange range = selected_frames(arguments, trial);
  const int guess = choice_named<int>(guess_names(), arguments.text("--guess"));
  BatchTrial entry{.trial = project.file,
                   .start = start,
                   .layout = poses.layout,
                   .passes = {{range.first, range.last, guess, arguments.integer("--repeats")}}};
  for (int bone = 0; bone < std::ssize(project.bones); ++bone) {
    if (const std::optional<Pose>& pivot = project.bones[bone].pivot) entry.pivots[bone] = *pivot;
  }
  batch.trials.push_back(entry);
  check_writable(batch.file);
  for (const CameraSource& camera : project.cameras) {
    const fs::path file = batch_filter_file(batch, camera.calibration);
    if (arguments.has("--filters") || !is_present(file)) write_filters(file, camera.filters);
  }
  write_file(batch.file, format_batch(batch));
}

void run_file(const Arguments& arguments) {
  for (const char* flag : {"--start", "--frames", "--guess", "--repeats", "--filters"}) {
    if (arguments.has(flag))
      throw InputError(fmt::format("{} goes with --create; a batch file that is run states its own", flag));
  }
  const BatchFile batch = parse_batch(read_text(arguments.path("BATCH")), warnings_job());
  if (batch.opencl_platform_and_device && !arguments.has("--backend")) {
    fmt::print(stderr,
               "GPUDevice is not used: the fastest device is taken, or the one of --backend and --device\n");
  }
  const Method method = choice_named<Method>(method_names(), arguments.text("--method"));
  std::unique_ptr<gpu::Device> device;
  for (const BatchTrial& entry : batch.trials) {
    BatchWork work = prepare_batch(batch, entry, open_project(arguments, entry.trial), warnings_job());
    std::vector<int> bones = selected_bones(arguments, work.trial);
    if (!arguments.has("--bones") && bones.size() > 1) {
      bones = {bones.back()};
      fmt::print(stderr, "Tracking only the last bone, {}, as Autoscoper does; --bones chooses others\n",
                 work.trial.bones.back().name);
    }
    if (!device) device = open_device(arguments);
    TerminalJob terminal("Tracking");
    const int found = run_batch(*device, work, bones, method, arguments.integer("--seed"), terminal.job());
    if (found == 0 && terminal.job().stopped())
      throw Interrupted("no frame was finished, so nothing is written");
    save_batch_result(work);
    terminal.note(fmt::format("Wrote {}: {} poses tracked", batch_result_file(entry).string(), found));
    if (terminal.job().stopped()) throw Interrupted("the finished frames are saved");
  }
  print_profile(*device);
}

}  // namespace

Command batch_command() {
  return {.name = "batch",
          .summary = "Run an Autoscoper batch file, or write one",
          .details =
              "The result goes beside the starting track, as BASE_tracked.tra. Each camera's filters are\n"
              "NAME.vie beside the batch file, for the calibration NAME.txt.",
          .options = with_device_options(with_pose_options(with_trial_options(
              {{.name = "BATCH", .kind = Kind::kPath, .help = "The batch file, an .xml", .required = true},
               {.name = "--bones",
                .help = "The bones to track, by name or index (default: the last)",
                .value_name = "a,b"},
               {.name = "--method", .help = "How to track", .fallback = "pso", .choices = method_names()},
               seed_option(),
               {.name = "--create",
                .kind = Kind::kPath,
                .help = "Write BATCH for this trial, and do not run it",
                .value_name = "TRIAL"},
               {.name = "--start",
                .kind = Kind::kPath,
                .help = "With --create: the starting poses",
                .value_name = "F.tra"},
               {.name = "--frames",
                .help = "With --create: the frames, both ends included (default: all)",
                .value_name = "A:B"},
               {.name = "--guess",
                .help = "With --create: where each frame starts",
                .fallback = "current",
                .choices = guess_names()},
               {.name = "--repeats",
                .kind = Kind::kInteger,
                .help = "With --create: searches in each frame",
                .fallback = "1",
                .least = 1,
                .greatest = 1000},
               {.name = "--filters",
                .kind = Kind::kPath,
                .help = "With --create: once for all cameras, or once for each",
                .value_name = "F.vie",
                .repeated = true}}))),
          .run =
              [](const Arguments& arguments) {
                arguments.has("--create") ? create_batch(arguments) : run_file(arguments);
              },
          .opens_extension = ".xml"};
}

}  // namespace bonetrack::cli
