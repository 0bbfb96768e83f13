#include "libtracker/workflows/joints.h"
#include "app/cli/commands.h"
#include "app/cli/results.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack::cli {
namespace {

void run_joints(const Arguments& arguments) {
  if (arguments.has("--output")) check_writable(arguments.path("--output"));
  Inputs inputs = read_results(arguments);
  auto settings = settings_of<JointSettings>(arguments);
  settings.reading = settings_of<PoseFileSettings>(arguments);
  deliver(arguments, inputs, measured([&](const Job& job) {
            return joint_motion(inputs.loaded, inputs.track, inputs.selection.frames, settings, inputs.files,
                                job);
          }));
}

}  // namespace

Command joints_command() {
  return {
      .name = "joints",
      .summary = "Give the motion of one bone relative to another, as a table or a figure",
      .details =
          "A row for each frame, with NaN where either bone has no pose. docs/joints.md defines the "
          "columns.",
      .options = with_result_options(with_output_options(options_of<JointSettings>(), ", an OpenSim .mot")),
      .run = run_joints};
}

}  // namespace bonetrack::cli
