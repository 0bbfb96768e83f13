#include "libtracker/workflows/markers.h"
#include "app/cli/commands.h"
#include "app/cli/results.h"

namespace bonetrack::cli {
namespace {

void run_markers(const Arguments& arguments) {
  check_result_name(given_path(arguments, "--output"));
  Inputs inputs = read_project_results(arguments);
  const Selection selection =
      selection_from(arguments.given(), inputs.loaded.trial.bones, inputs.loaded.frame_count(inputs.track));
  deliver(arguments, inputs,
          capture_table(inputs.loaded, inputs.track, selection.frames, settings_of<MarkerSettings>(arguments),
                        warnings_job()));
}

}  // namespace

Command markers_command() {
  return {.name = "markers",
          .summary = "Give a project's C3D markers, forces and channels, in its frames and its world",
          .details = "`new --c3d` gives a project its C3D. See docs/c3d.md.",
          .options = with_project_options(
              joined({with_output_options(options_of<MarkerSettings>()), {frames_option()}})),
          .run = run_markers};
}

}  // namespace bonetrack::cli
