#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/create.h"

namespace bonetrack::cli {
namespace {

void run_new(const Arguments& arguments) {
  RunFiles files;
  const std::filesystem::path file = arguments.path("--output");
  const Loaded loaded = create_project(file, settings_of<CreateSettings>(arguments), files, warnings_job());
  const Trial& trial = loaded.trial;
  fmt::print(stderr, "Wrote {}: frames {}, cameras {}, bones {}\n", file.string(), loaded.frame_count(),
             trial.views.size(), trial.bones.size());
}

}  // namespace

Command new_command() {
  return {.name = "new",
          .summary = "Make a project from calibrations, videos, and bones or their CT",
          .details =
              "Every file is opened and checked. The project holds their paths, relative to itself.\nWith "
              "--poses or --c3d it needs no cameras.",
          .options =
              joined({{output_option("F.bonetrack", "The project to write")}, options_of<CreateSettings>()}),
          .run = run_new};
}

}  // namespace bonetrack::cli
