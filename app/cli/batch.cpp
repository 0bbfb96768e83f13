#include "libtracker/workflows/batch.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"

namespace bonetrack::cli {
namespace {

void create_batch(const Arguments& arguments) {
  if (!arguments.has("--start"))
    throw InputError("--create needs the starting poses of all bones; give them with --start");
  const std::filesystem::path start = arguments.path("--start");
  if (is_project_name(start))
    throw InputError(start, "a batch starts from a .tra; make one with `bonetrack convert`");
  const Job job = warnings_job();
  RunFiles files;
  const Loaded loaded =
      open_trial(arguments.path("--create"),
                 {settings_of<TrialSettings>(arguments), settings_of<FilterFiles>(arguments)}, files, job);
  const PoseFile poses =
      read_poses(start, settings_of<PoseFileSettings>(arguments), "the file of --start", files, job);
  fit_poses(poses, loaded, job);
  const int frames = loaded.trial.frame_count();
  const FrameRange range = selection_from(arguments.given(), loaded.trial.bones, frames).frames_of(frames);
  const auto options = settings_of<TrackOptions>(arguments);
  // A batch file numbers the guesses in the order of `Guess`.
  const BatchPass pass{range.first, range.last, static_cast<int>(options.guess), options.repeats};
  write_batch(arguments.path("BATCH"),
              {.trial = loaded.project.file, .start = start, .layout = poses.layout, .passes = {pass}},
              loaded.project, arguments.has("--filters") ? OtherFilters::kReplace : OtherFilters::kKeep,
              files);
}

void run_file(const Arguments& arguments) {
  for (const char* flag : {"--start", "--frames", "--guess", "--repeats", "--filters"}) {
    if (arguments.has(flag))
      throw InputError(fmt::format("{} goes with --create; a batch file that is run states its own", flag));
  }
  const BatchFile batch = read_batch(arguments.path("BATCH"), warnings_job());
  if (batch.opencl_platform_and_device && !arguments.has("--backend")) {
    fmt::print(stderr,
               "GPUDevice is not used: the fastest device is taken, or the one of --backend and --device\n");
  }
  const auto options = settings_from<TrackOptions>(arguments.given(), {.method = Method::kSwarm});
  std::unique_ptr<gpu::Device> device;
  for (const BatchTrial& entry : batch.trials) {
    BatchWork work = prepare_batch(batch, entry, settings_of<TrialSettings>(arguments), warnings_job());
    std::vector<int> bones =
        selection_from(arguments.given(), work.trial.bones, 0).bones_of(work.trial.bones.size());
    if (!arguments.has("--bones") && bones.size() > 1) {
      bones = {bones.back()};
      fmt::print(stderr, "Tracking only the last bone, {}, as Autoscoper does; --bones chooses others\n",
                 work.trial.bones.back().name);
    }
    if (!device) device = open_device(arguments);
    TerminalJob terminal("Tracking");
    const int found = run_batch(*device, work, bones, options.method, options.seed, terminal.job());
    if (found == 0 && terminal.job().stopped())
      throw Interrupted("no frame was finished, so nothing is written");
    const std::filesystem::path written = save_batch_result(work, terminal.job());
    terminal.note(fmt::format("Wrote {}: {} poses tracked", written.string(), found));
    if (terminal.job().stopped()) throw Interrupted(saved_part_text(batch_result_file(entry), written));
  }
  print_profile(*device);
}

/// One of the options of `track`, which goes into the batch file.
Option stated_option(const std::string& key, const std::string& help) {
  TrackOptions defaults;
  Option option = table_of(defaults).option(key);
  option.help = "With --create: " + help;
  return option;
}

}  // namespace

Command batch_command() {
  return {.name = "batch",
          .summary = "Run an Autoscoper batch file, or write one",
          .details =
              "The result goes beside the starting track, as BASE_tracked.tra. Each camera's filters are\n"
              "NAME.vie beside the batch file, for the calibration NAME.txt.",
          .options = with_device_options(joined(
              {{{.name = "BATCH", .kind = Kind::kPath, .help = "The batch file, an .xml", .required = true},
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
                stated_option("--guess", "where each frame starts"),
                stated_option("--repeats", "searches in each frame"),
                {.name = "--filters",
                 .kind = Kind::kPath,
                 .help = "With --create: once for all cameras, or once for each",
                 .value_name = "F.vie",
                 .repeated = true}},
               options_of<TrialSettings>(),
               options_of<PoseFileSettings>()})),
          .run =
              [](const Arguments& arguments) {
                arguments.has("--create") ? create_batch(arguments) : run_file(arguments);
              },
          .opens_extension = ".xml"};
}

}  // namespace bonetrack::cli
