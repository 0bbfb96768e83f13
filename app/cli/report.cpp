#include "libtracker/workflows/report.h"
#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"

namespace bonetrack::cli {
namespace {

void run_report(const Arguments& arguments) {
  Inputs inputs = read_scene(arguments);
  const NamedTrack track = read_required_poses(arguments, inputs);
  TerminalTools run(arguments, "Judging");
  write_report(arguments.path("--output"), inputs.loaded, track, inputs.selection,
               settings_of<ReportSettings>(arguments), inputs.files, run.tools);
  run.finish("nothing is written");
  run.terminal.note("Wrote " + arguments.path("--output").string());
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Write one HTML page with a track's curves, confidence and worst frames",
      .details =
          "The page needs no other file. Without --track-report, the poses are judged against the images.",
      .options = with_scene_options(joined(
          {{poses_option(), output_option("OUT.html", "The page to write")}, options_of<ReportSettings>()})),
      .run = run_report};
}

}  // namespace bonetrack::cli
