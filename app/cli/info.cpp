#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/describe.h"

namespace bonetrack::cli {
namespace {

void run_info(const Arguments& arguments) {
  const Facts facts = describe_file(arguments.path("FILE"), arguments.given(), warnings_job());
  fmt::print("{}\n", arguments.has("--json") ? facts.as_json() : facts.as_text());
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show what a trial or any input file holds, and how it was understood",
          .options = joined({{{.name = "FILE",
                               .kind = Kind::kPath,
                               .help = "A trial, calibration, video, folder, volume, mesh, track, filter "
                                       "or batch file, lookup table, markups or .tfm file",
                               .required = true},
                              json_option()},
                             options_of<TrialSettings>(),
                             options_of<PoseFileSettings>()}),
          .run = run_info};
}

}  // namespace bonetrack::cli
