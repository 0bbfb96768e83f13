#include "libtracker/workflows/check.h"

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/track.h"

namespace bonetrack::cli {
namespace {

void run_check(const Arguments& arguments) {
  Inputs inputs = read_scene(arguments);
  TrackOptions options{.bones = inputs.selection.bones};
  if (const std::optional<NamedTrack> start = read_given_poses(arguments, "--start", inputs))
    options.start = trusted_keys(*start, options).poses(inputs.loaded.trial.frame_count());
  TerminalTools run(arguments, "Checking");
  const std::vector<Finding> findings =
      check_setup(run.tools.device(), inputs.loaded, options, run.tools.job);
  run.finish("nothing was changed");
  if (arguments.has("--json")) {
    fmt::print("{}", format_findings(findings));
    return;
  }
  for (const Finding& finding : findings)
    fmt::print("{}: {}.\n  {}\n", finding.cause, finding.seen, finding.remedy);
  if (findings.empty()) fmt::print("No mistake was found in the set-up.\n");
}

}  // namespace

Command check_command() {
  const Options own{
      {.name = "TRIAL", .kind = Kind::kPath, .help = "A .cfg or a .bonetrack project", .required = true},
      {.name = "--start",
       .kind = Kind::kPath,
       .help = "Poses to start from, for bones that are hard to find (default: the project's)",
       .value_name = "F.tra"},
      bones_option(),
      json_option()};
  return {
      .name = "check",
      .summary = "Name the mistakes in a trial's set-up, each with the command that mends it",
      .details =
          "It tries the likely mistakes on a few frames, and changes nothing. The exit code is 0 either way.",
      .options =
          with_device_options(joined({own, options_of<TrialSettings>(), options_of<PoseFileSettings>()})),
      .run = run_check};
}

}  // namespace bonetrack::cli
