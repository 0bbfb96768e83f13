#include "libtracker/workflows/contact.h"
#include "app/cli/commands.h"
#include "app/cli/results.h"

namespace bonetrack::cli {
namespace {

void run_contact(const Arguments& arguments) {
  check_result_name(given_path(arguments, "--output"));
  Inputs inputs = read_results(arguments);
  deliver(arguments, inputs, measured([&](const Job& job) {
            return joint_contact(inputs.loaded, inputs.track, inputs.selection.frames,
                                 settings_of<ContactSettings>(arguments), inputs.files, job);
          }));
}

}  // namespace

Command contact_command() {
  return {
      .name = "contact",
      .summary = "Map the distance between a joint's surfaces, and measure their contact",
      .details =
          "A row for each frame: the least distance, which is negative where the surfaces overlap, the area\n"
          "within the threshold, and its centre. A figure also shows the map. See docs/contact.md.",
      .options = with_result_options(with_output_options(options_of<ContactSettings>())),
      .run = run_contact};
}

}  // namespace bonetrack::cli
