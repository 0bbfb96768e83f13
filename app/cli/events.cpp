#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/events.h"
#include "libtracker/workflows/signals.h"

namespace bonetrack::cli {
namespace {

void run_events(const Arguments& arguments) {
  const Job job = warnings_job();
  const auto settings = settings_of<EventSettings>(arguments);
  Inputs inputs = read_project_results(arguments);
  if (arguments.has("--signals")) {
    for (const std::string& name : TrialSignals(inputs.loaded, inputs.track, 0, job).names())
      fmt::print("{}\n", name);
    return;
  }
  const std::filesystem::path file = given_path(arguments, "--output");
  if (!file.empty()) claim_events_file(file, inputs.files);
  const Events events = change_events(inputs.loaded, inputs.track, settings, job);
  if (settings.changes_something()) save_in_place(inputs.loaded, job);
  const std::optional<double> rate = inputs.loaded.frame_rate();
  const std::string table =
      arguments.has("--json") ? describe(events, rate).as_json() + '\n' : format_events(events, rate);
  file.empty() ? fmt::print("{}", table) : write_file(file, table);
}

}  // namespace

Command events_command() {
  return {.name = "events",
          .summary = "Set a project's events by hand or from a signal, and list them",
          .details =
              "The changes are saved in the project. The list also has the events of its C3D. See "
              "docs/cycles.md.",
          .options = with_project_options(
              joined({options_of<EventSettings>(),
                      {{.name = "--signals", .kind = Kind::kFlag, .help = "Only list the trial's signals"},
                       output_option("OUT.csv", "The list (default: standard output)", false),
                       json_option()}})),
          .run = run_events};
}

}  // namespace bonetrack::cli
