#include "libtracker/workflows/render.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/autoscoper/overlay.h"
#include "libtracker/io/images/image_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/pictures.h"
#include "libtracker/workflows/pose_files.h"

namespace bonetrack {
namespace {

Image picture_of(const std::string& kind, ClassicScene& scene, const DrawnPoses& poses, int frame, int camera,
                 const std::vector<Colour>& colours) {
  if (kind == "overlay") return overlay_picture(scene, poses, frame, camera, colours);
  if (kind == "radiograph") return scene.radiograph(camera).download();
  DeviceImage drr(scene.device(), Image::zeros(scene.size().width, scene.size().height));
  for (int bone = 0; bone < std::ssize(poses[camera]); ++bone) {
    if (const std::optional<Pose>& pose = poses[camera][bone][frame])
      drr = merge(drr, scene.drr(bone, camera, *pose));
  }
  if (kind == "mask") return multiply(drr_mask(drr), scene.background(camera)).download();
  return kind == "drr" ? drr.download() : composite(drr, scene.radiograph(camera), scene.background(camera));
}

std::vector<Colour> colours_of(const Project& project) {
  std::vector<Colour> colours;
  for (const BoneSource& bone : project.bones) {
    Colour& colour = colours.emplace_back(bone_colour(static_cast<int>(colours.size())));
    if (bone.colour)
      std::ranges::transform(*bone.colour, colour.begin(),
                             [](double value) { return static_cast<float>(value); });
  }
  return colours;
}

}  // namespace

void declare(OptionTable& table, RenderSettings& settings) {
  table.add(settings.image,
            {.name = "--image",
             .help = "overlay: outlines on the frame; the others are what the classic costs see",
             .choices = {"overlay", "drr", "radiograph", "composite", "mask"}});
  table.add(settings.width,
            {.name = "--width",
             .help = "In pixels (default: the camera's for an overlay, else the render resolution)",
             .least = 1,
             .greatest = 8192});
  table.add(settings.format, {.name = "--format", .help = "The images' format", .choices = {"png", "tif"}});
}

int render_images(const std::filesystem::path& folder, const Loaded& loaded, const NamedTrack& track,
                  const Selection& selection, const RenderSettings& settings, RunFiles& files,
                  const Tools& tools) {
  loaded.require_videos("drawing");
  Trial trial = loaded.trial;
  const std::string& kind = settings.image;
  if (settings.width || kind == "overlay")
    trial.render_size = render_size_for(trial, settings.width.value_or(trial.views.front().camera.width));
  if (kind != "composite" && kind != "mask") trial.background_threshold.reset();
  const DrawnPoses poses = drawn_poses(trial, track, selection);
  const std::vector<int> bones = selection.bones_of(trial.bones.size());
  std::vector<int> frames = selection.frames_of(trial.frame_count()).frames();
  const int first = trial.first_frame();
  std::erase_if(frames, [&](int frame) {
    const auto has_pose = [&](int bone) { return track.bone(bone).has_key(frame); };
    return frame < first || (settings.needs_poses() && std::ranges::none_of(bones, has_pose));
  });
  files.claim_folder(folder);
  make_folder(folder);

  const std::vector<Colour> colours = colours_of(loaded.project);
  ClassicScene scene(tools.device(), trial, tools.job);
  int done = 0;
  for (const int frame : frames) {
    if (tools.job.stopped()) break;
    if (kind == "radiograph" || kind == "composite") scene.set_frame(frame);
    for (int camera = 0; camera < scene.camera_count(); ++camera) {
      write_image(folder / fmt::format("{}_camera{}_{:05}.{}", kind, camera, frame, settings.format),
                  picture_of(kind, scene, poses, frame, camera, colours));
    }
    tools.job.progress(++done, static_cast<int>(frames.size()));
  }
  if (settings.needs_poses())
    warn_of_lost_flags(folder, selected(track, selection, trial.frame_count()), tools.job);
  return done;
}

}  // namespace bonetrack
