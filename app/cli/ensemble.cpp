#include "libtracker/workflows/ensemble.h"
#include "app/cli/commands.h"
#include "app/cli/results.h"

namespace bonetrack::cli {
namespace {

void run_ensemble(const Arguments& arguments) {
  check_result_name(given_path(arguments, "--output"));
  RunFiles files;
  const Ensemble ensemble = measured([&](const Job& job) {
    return ensemble_of(trials_in(arguments.paths("INPUT"), files, job),
                       settings_of<EnsembleSettings>(arguments), files, job);
  });
  const auto format = [&](const std::filesystem::path& file) {
    return format_ensemble(file, ensemble, settings_of<FigureSettings>(arguments));
  };
  deliver(arguments, files, format, [&] { return format_json(ensemble); });
}

}  // namespace

Command ensemble_command() {
  return {.name = "ensemble",
          .summary = "Normalise cycles, and average them over trials, subjects and groups",
          .details =
              "A list is a CSV with the columns trial, subject and group, and perhaps events. Trials that "
              "name no\n"
              "subject are one subject's. Each subject counts once in its group. See docs/cycles.md.",
          .options = joined({{{.name = "INPUT",
                               .kind = Kind::kPath,
                               .help = "A project, a subject, a table with a column frame, or a list of such",
                               .required = true,
                               .repeated = true}},
                             with_output_options(options_of<EnsembleSettings>())}),
          .run = run_ensemble};
}

}  // namespace bonetrack::cli
