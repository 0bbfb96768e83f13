#include "libtracker/workflows/view_loader.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/corrected_video.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/video/video_file.h"

namespace bonetrack {

Recording open_recording(const std::filesystem::path& path, const Job& job) {
  if (!is_present(path))
    throw InputError(path, "no such folder or file; correct the path of this video in the trial");
  if (is_folder(path)) return open_image_folder(path, job);
  return is_image_name(path) ? open_image_file(path) : open_video_file(path, job);
}

View load_view(const CameraSource& source, std::optional<double> frame_rate, const Job& job) {
  const Calibration calibration = read_calibration(source.calibration, source.calibration_unit);
  const Camera& camera = calibration.camera;
  const Recording recording = open_recording(source.video, job);
  if (recording.shape.width != camera.width || recording.shape.height != camera.height) {
    throw InputError(source.video,
                     fmt::format("the images have {} x {} pixels, but {} is for {} x {}; use the "
                                 "calibration that was made with these images",
                                 recording.shape.width, recording.shape.height, source.calibration.string(),
                                 camera.width, camera.height));
  }
  if (source.frame_offset < 0 || source.frame_offset >= recording.video->frame_count()) {
    throw InputError(source.video,
                     fmt::format("the frame offset is {}, and must be one of its frames, 0 to {}",
                                 source.frame_offset, recording.video->frame_count() - 1));
  }
  VideoCorrections corrections{
      .frame_offset = source.frame_offset, .mirror = source.mirror, .frame_rate = frame_rate};
  if (!source.lookup_table.empty()) {
    PixelMap map = parse_lookup_table(read_text(source.lookup_table, kMaxTableBytes));
    if (map.width != camera.width || map.height != camera.height) {
      throw InputError(source.lookup_table,
                       fmt::format("it is for images of {} x {} pixels, and the camera's have {} x {}",
                                   map.width, map.height, camera.width, camera.height));
    }
    corrections.undistortion = std::make_shared<const PixelMap>(std::move(map));
  } else if (calibration.lens && source.apply_lens) {
    corrections.undistortion = std::make_shared<const PixelMap>(map_from_lens(camera, *calibration.lens));
  }
  return {camera, corrected(recording.video, corrections), source.filters};
}

void warn_of_unlikely_distance(std::span<const CameraSource> sources, std::span<const Camera> cameras,
                               const Job& job) {
  constexpr double kLeastMm = 250;
  constexpr double kGreatestMm = 5000;
  // One camera does not tell where the subject is, but the world's origin is on the calibration object.
  const Vec3 subject = cameras.size() > 1 ? common_focus(cameras) : Vec3{};
  for (std::size_t index = 0; index < cameras.size(); ++index) {
    const double distance = norm(source_position(cameras[index]) - subject);
    const bool in_cm = sources[index].calibration_unit == LengthUnit::kCentimetre;
    const bool unlikely = in_cm ? distance > kGreatestMm : distance > 0 && distance < kLeastMm;
    if (!unlikely) continue;
    job.warn(
        fmt::format("{0}: the X-ray source is {1:.0f} mm from the subject, which is unlikely; if the "
                    "calibration is in {2}, say so with --calibration-unit {2}",
                    sources[index].calibration.string(), distance, in_cm ? "mm" : "cm"));
  }
}

}  // namespace bonetrack
