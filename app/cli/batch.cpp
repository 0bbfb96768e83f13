#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/workflows/batch_request.h"

namespace bonetrack::cli {
namespace {

void create_file(const Arguments& arguments) {
  const Job job = warnings_job();
  RunFiles files;
  const Loaded loaded =
      open_trial(arguments.path("--create"),
                 {settings_of<TrialSettings>(arguments), settings_of<FilterFiles>(arguments)}, files, job);
  create_batch(arguments.path("BATCH"), loaded, arguments.given(), files, job);
}

void run_file(const Arguments& arguments) {
  for (const Option& option : batch_file_options()) {
    if (arguments.has(option.name))
      throw InputError(option.name + " goes with --create; a batch file that is run states its own");
  }
  const BatchFile batch = read_batch(arguments.path("BATCH"), warnings_job());
  if (batch.opencl_platform_and_device && !arguments.has("--backend")) {
    fmt::print(stderr,
               "GPUDevice is not used: the fastest device is taken, or the one of --backend and --device\n");
  }
  const TrackOptions options = batch_method(arguments.given());
  std::unique_ptr<gpu::Device> device;
  for (const BatchTrial& entry : batch.trials) {
    BatchWork work = prepare_batch(batch, entry, settings_of<TrialSettings>(arguments), warnings_job());
    const std::vector<int> bones = batch_bones(
        arguments.given(), work.trial, [](const std::string& note) { fmt::print(stderr, "{}\n", note); });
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

Options create_options() {
  Options options = batch_file_options();
  for (Option& option : options) option.help += "; with --create";
  return options;
}

}  // namespace

Command batch_command() {
  return {.name = "batch",
          .summary = "Run an Autoscoper batch file, or write one",
          .details =
              "The result goes beside the starting track, as BASE_tracked.tra. Each camera's filters are\n"
              "NAME.vie beside the batch file, for the calibration NAME.txt.",
          .options = with_device_options(joined(
              {{{.name = "BATCH", .kind = Kind::kPath, .help = "The batch file, an .xml", .required = true}},
               batch_run_options(),
               {{.name = "--create",
                 .kind = Kind::kPath,
                 .help = "Write BATCH for this trial, and do not run it",
                 .value_name = "TRIAL"}},
               create_options(),
               options_of<TrialSettings>(),
               options_of<PoseFileSettings>()})),
          .run =
              [](const Arguments& arguments) {
                arguments.has("--create") ? create_file(arguments) : run_file(arguments);
              },
          .opens_extension = ".xml"};
}

}  // namespace bonetrack::cli
