#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/workflows/anatomy.h"

namespace bonetrack::cli {
namespace {

void run_anatomy(const Arguments& arguments) {
  if (arguments.has("--guides") == arguments.has("PROJECT"))
    throw InputError("name a project or a subject, or give --guides alone");
  const Facts facts = arguments.has("--guides")
                          ? describe_guides()
                          : change_anatomy(arguments.path("PROJECT"), settings_of<AnatomySettings>(arguments),
                                           given_path(arguments, "--poses"),
                                           settings_of<PoseFileSettings>(arguments), warnings_job());
  fmt::print("{}\n", arguments.has("--json") ? facts.as_json() : facts.as_text());
}

}  // namespace

Command anatomy_command() {
  return {
      .name = "anatomy",
      .summary = "Store a bone's anatomical axes, a named joint or a ligament, and list them",
      .details =
          "The changes are saved in the file; a subject gives them to all its trials. See docs/axes.md.",
      .options = joined({{{.name = "PROJECT", .kind = Kind::kPath, .help = "A .bonetrack or .subject file"}},
                         options_of<AnatomySettings>(),
                         {{.name = "--guides",
                           .kind = Kind::kFlag,
                           .help = "Only list the guides, with their landmarks and sources"},
                          json_option(),
                          poses_option()},
                         options_of<PoseFileSettings>()}),
      .run = run_anatomy};
}

}  // namespace bonetrack::cli
