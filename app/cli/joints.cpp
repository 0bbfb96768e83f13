#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/joints.h"

namespace bonetrack::cli {
namespace {

std::string json_of(const JointMotion& motion) {
  Facts columns;
  for (const Curve& curve : motion.columns()) columns.numbers(curve.heading(), curve.values);
  return columns.as_json() + '\n';
}

JointMotion measured(const Arguments& arguments, Inputs& inputs) {
  auto settings = settings_of<JointSettings>(arguments);
  settings.reading = settings_of<PoseFileSettings>(arguments);
  const TerminalJob terminal("Measuring");
  JointMotion motion = joint_motion(inputs.loaded, inputs.track, inputs.selection.frames, settings,
                                    inputs.files, terminal.job());
  if (terminal.job().stopped()) throw Interrupted("nothing is written");
  return motion;
}

void run_joints(const Arguments& arguments) {
  const std::filesystem::path file = given_path(arguments, "--output");
  if (!file.empty()) check_writable(file);
  Inputs inputs = read_results(arguments);
  const JointMotion motion = measured(arguments, inputs);
  if (!file.empty()) inputs.files.claim_output(file);
  const std::string table =
      arguments.has("--json") ? json_of(motion) : format_joint(file, motion, inputs.loaded, warnings_job());
  file.empty() ? fmt::print("{}", table) : write_file(file, table);
}

}  // namespace

Command joints_command() {
  return {.name = "joints",
          .summary = "Give the motion of one bone relative to another, as CSV",
          .details =
              "A row for each frame, with NaN where either bone has no pose. docs/analysis.md defines the "
              "columns.",
          .options = with_result_options(joined(
              {{output_option("OUT.csv", "A .csv, or an OpenSim .mot (default: standard output)", false)},
               options_of<JointSettings>(),
               {{.name = "--json", .kind = Kind::kFlag, .help = "Give JSON, with a list for each column"}}})),
          .run = run_joints};
}

}  // namespace bonetrack::cli
