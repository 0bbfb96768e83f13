#include "libtracker/workflows/export.h"
#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"

namespace bonetrack::cli {
namespace {

void run_export(const Arguments& arguments) {
  Inputs inputs = read_results(arguments);
  const std::filesystem::path file = given_path(arguments, "--output");
  TerminalTools run(arguments, "Drawing");
  const std::filesystem::path written =
      export_track(file, inputs.loaded, inputs.track, inputs.selection,
                   settings_of<ExportSettings>(arguments), inputs.files, run.tools);
  run.terminal.note("Wrote " + written.string());
  run.finish(saved_part_text(file.empty() ? written : file, written));
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .summary = "Write an animated glTF, an XMALab CSV, an OpenSim motion, a C3D or an overlay video",
      .details =
          "The extension chooses: .glb or .gltf (the bones' surfaces, animated), .csv (XMALab's table, for\n"
          "Maya's XROMM tools; Blender's need --layout blender), .jts (JointTrack's poses and calibration "
          "for\n"
          "one camera), .mot (OpenSim), .c3d (a ROTATION group), or .mp4 (outlines on the X-rays).",
      .options = with_device_options(with_result_options(
          joined({{output_option("OUT", "The file to write; not needed with --write-calibrations", false)},
                  options_of<ExportSettings>(),
                  {bones_option()}}))),
      .run = run_export};
}

}  // namespace bonetrack::cli
