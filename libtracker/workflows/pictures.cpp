#include "libtracker/workflows/pictures.h"

#include <algorithm>

#include "libtracker/autoscoper/overlay.h"
#include "libtracker/base/error.h"
#include "libtracker/io/video/video_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/run_files.h"

namespace bonetrack {
namespace {

Image side_by_side(ClassicScene& scene, const DrawnPoses& drawn, int frame, const Job& job) {
  const int width = scene.size().width;
  Image whole = Image::zeros(width * scene.camera_count(), scene.size().height, 3);
  for (int camera = 0; camera < scene.camera_count(); ++camera) {
    try {
      Image part = overlay_picture(scene, drawn, frame, camera);
      for (int y = 0; y < part.height; ++y)
        std::copy_n(&part.at(0, y), 3 * width, &whole.at(camera * width, y));
    } catch (const InputError& error) {
      job.warn(std::string(error.what()) + "; this picture stays black");
    }
  }
  return whole;
}

}  // namespace

std::array<int, 2> render_size_for(const Trial& trial, int width) {
  const Camera& camera = trial.views.front().camera;
  return {width, std::max(static_cast<int>(std::lround(1.0 * width * camera.height / camera.width)), 1)};
}

Image overlay_picture(ClassicScene& scene, const DrawnPoses& drawn, int frame, int camera,
                      const std::vector<Colour>& colours) {
  const std::shared_ptr<const Frame> recorded = scene.trial().views[camera].video->read(frame);
  Image picture = overlay_base(render_radiograph(scene.device(), *recorded, scene.size()).download());
  for (int bone = 0; bone < std::ssize(drawn[camera]); ++bone) {
    if (const std::optional<Pose>& pose = drawn[camera][bone][frame])
      draw_outline(picture, scene.drr(bone, camera, *pose, false).download(),
                   bone < std::ssize(colours) ? colours[bone] : bone_colour(bone));
  }
  return picture;
}

std::filesystem::path write_overlay_video(const std::filesystem::path& file, gpu::Device& device, Trial trial,
                                          const DrawnPoses& drawn, const VideoOptions& options,
                                          const Job& job) {
  const std::pair<int, int> range = posed_range(drawn.front());
  trial.render_size = render_size_for(trial, options.width);
  trial.background_threshold.reset();
  ClassicScene scene(device, std::move(trial), job);
  int frame = range.first;
  const PictureSource next = [&]() -> std::optional<Image> {
    job.progress(frame - range.first, range.second - range.first + 1);
    if (frame > range.second || (job.stopped() && frame > range.first)) return std::nullopt;
    return side_by_side(scene, drawn, frame++, job);
  };
  std::filesystem::path written = file;
  write_file_with(
      file, [&](const std::filesystem::path& temporary) { write_mp4(temporary, options.frame_rate, next); },
      [&] { return written = destination(file, frame <= range.second); });
  return written;
}

}  // namespace bonetrack
