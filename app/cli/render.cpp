#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/render.h"

namespace bonetrack::cli {
namespace {

void run_render(const Arguments& arguments) {
  Inputs inputs = read_scene(arguments);
  const auto settings = settings_of<RenderSettings>(arguments);
  if (settings.needs_poses()) inputs.track = read_required_poses(arguments, inputs);
  const std::filesystem::path folder = arguments.path("--output");
  TerminalTools run(arguments, "Rendering");
  const int frames =
      render_images(folder, inputs.loaded, inputs.track, inputs.selection, settings, inputs.files, run.tools);
  run.terminal.note(
      fmt::format("Wrote {} images to {}", frames * inputs.loaded.trial.views.size(), folder.string()));
  run.finish(fmt::format("{} frames are written", frames));
}

}  // namespace

Command render_command() {
  return {.name = "render",
          .summary = "Draw DRRs, filtered radiographs or overlays",
          .details = "Writes DIR/IMAGE_cameraC_FRAME.png for each frame that has a pose.",
          .options = with_scene_options(joined(
              {{poses_option(), output_option("DIR", "The folder to write")}, options_of<RenderSettings>()})),
          .run = run_render};
}

}  // namespace bonetrack::cli
