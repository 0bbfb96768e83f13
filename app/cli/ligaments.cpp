#include "libtracker/workflows/ligaments.h"
#include "app/cli/commands.h"
#include "app/cli/results.h"

namespace bonetrack::cli {
namespace {

void run_ligaments(const Arguments& arguments) {
  check_result_name(given_path(arguments, "--output"));
  Inputs inputs = read_results(arguments);
  deliver(arguments, inputs, measured([&](const Job& job) {
            return ligament_lengths(inputs.loaded, inputs.track, inputs.selection.frames,
                                    settings_of<LigamentSettings>(arguments), inputs.files, job);
          }));
}

}  // namespace

Command ligaments_command() {
  return {
      .name = "ligaments",
      .summary = "Give the length and strain of ligaments, straight or around the bones",
      .details = "Of those that `anatomy` has stored, or of one that is stated here. See docs/contact.md.",
      .options = with_result_options(with_output_options(options_of<LigamentSettings>())),
      .run = run_ligaments};
}

}  // namespace bonetrack::cli
