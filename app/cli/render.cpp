#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/device_options.h"
#include "app/cli/frame/selection.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/scene_options.h"
#include "libtracker/autoscoper/overlay.h"
#include "libtracker/autoscoper/scene.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::cli {
namespace {

Image overlay(ClassicScene& scene, const Tracks& poses, int frame, int camera) {
  const std::shared_ptr<const Frame> recorded = scene.trial().views[camera].video->read(frame);
  Image picture = overlay_base(render_radiograph(scene.device(), *recorded, scene.size()).download());
  for (int bone = 0; bone < std::ssize(poses); ++bone) {
    if (const std::optional<Pose>& pose = poses[bone][frame])
      draw_outline(picture, scene.drr(bone, camera, *pose, false).download(), bone_colour(bone));
  }
  return picture;
}

Image picture_of(const std::string& kind, ClassicScene& scene, const Tracks& poses, int frame, int camera) {
  if (kind == "overlay") return overlay(scene, poses, frame, camera);
  if (kind == "radiograph") return scene.radiograph(camera).download();
  DeviceImage drr(scene.device(), Image::zeros(scene.size().width, scene.size().height));
  for (int bone = 0; bone < std::ssize(poses); ++bone) {
    if (const std::optional<Pose>& pose = poses[bone][frame])
      drr = merge(drr, scene.drr(bone, camera, *pose));
  }
  if (kind == "mask") return multiply(drr_mask(drr), scene.background(camera)).download();
  return kind == "drr" ? drr.download() : composite(drr, scene.radiograph(camera), scene.background(camera));
}

void run_render(const Arguments& arguments) {
  const Project project = open_scene(arguments);
  Trial trial = load_trial(project, warnings_job());
  const std::string kind = arguments.text("--image");
  const Tracks poses = kind == "radiograph" ? Tracks{} : selected_poses(arguments, project, trial);
  if (arguments.has("--width") || kind == "overlay") {
    const Camera& camera = trial.views.front().camera;
    const int width = arguments.has("--width") ? arguments.integer("--width") : camera.width;
    trial.render_size = {
        width, std::max(static_cast<int>(std::lround(1.0 * width * camera.height / camera.width)), 1)};
  }
  std::vector<int> frames = selected_frames(arguments, trial).frames();
  std::erase_if(frames, [&](int frame) {
    return kind != "radiograph" &&
           std::ranges::none_of(poses, [&](const Track& track) { return track[frame].has_value(); });
  });
  const std::filesystem::path folder = arguments.path("--output");
  make_folder(folder);

  const std::unique_ptr<gpu::Device> device = open_device(arguments);
  TerminalJob terminal("Rendering");
  ClassicScene scene(*device, trial, terminal.job());
  int done = 0;
  for (const int frame : frames) {
    if (terminal.job().stopped()) throw Interrupted(fmt::format("{} frames are written", done));
    if (kind == "radiograph" || kind == "composite") scene.set_frame(frame);
    for (int camera = 0; camera < scene.camera_count(); ++camera) {
      write_image(
          folder / fmt::format("{}_camera{}_{:05}.{}", kind, camera, frame, arguments.text("--format")),
          picture_of(kind, scene, poses, frame, camera));
    }
    terminal.job().progress(++done, static_cast<int>(frames.size()));
  }
  terminal.note(fmt::format("Wrote {} images to {}", done * scene.camera_count(), folder.string()));
  print_profile(*device);
}

}  // namespace

Command render_command() {
  return {
      .name = "render",
      .summary = "Draw DRRs, filtered radiographs or overlays",
      .details = "Writes DIR/IMAGE_cameraC_FRAME.png for each frame that has a pose.",
      .options = with_scene_options(
          {poses_option(),
           {.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "The folder to write",
            .value_name = "DIR",
            .required = true},
           {.name = "--image",
            .help = "overlay: outlines on the frame; the others are what the classic costs see",
            .fallback = "overlay",
            .choices = {"overlay", "drr", "radiograph", "composite", "mask"}},
           {.name = "--width",
            .kind = Kind::kInteger,
            .help = "In pixels (default: the camera's for an overlay, else the render resolution)",
            .least = 1,
            .greatest = 8192},
           {.name = "--format", .help = "The images' format", .fallback = "png", .choices = {"png", "tif"}}}),
      .run = run_render};
}

}  // namespace bonetrack::cli
