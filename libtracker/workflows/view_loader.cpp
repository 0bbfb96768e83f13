#include "libtracker/workflows/view_loader.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/corrected_video.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/video/dicom_video.h"
#include "libtracker/io/video/pairing.h"
#include "libtracker/io/video/photron_header.h"
#include "libtracker/io/video/video_file.h"

namespace bonetrack {
namespace {

Camera checked_camera(const CameraSource& source, const Calibration& calibration, const Frame& shape) {
  const Camera camera = camera_for_images(calibration, shape.width, shape.height);
  if (shape.width == camera.width && shape.height == camera.height) return camera;
  throw InputError(source.video, fmt::format("the images have {} x {} pixels, but {} is for {} x {}; use the "
                                             "calibration that was made with these images",
                                             shape.width, shape.height, source.calibration.string(),
                                             camera.width, camera.height));
}

PixelMap read_lookup_table(const std::filesystem::path& file, const Camera& camera) {
  PixelMap map = parse_lookup_table(read_text(file, kMaxTableBytes));
  if (map.width == camera.width && map.height == camera.height) return map;
  throw InputError(file, fmt::format("it is for images of {} x {} pixels, and the camera's have {} x {}",
                                     map.width, map.height, camera.width, camera.height));
}

/// XMALab applies its table and then the lens model, and exports both beside images that have had them.
void add_undistortion(const CameraSource& source, const Calibration& calibration, const Recording& recording,
                      VideoCorrections& corrections, const Job& job) {
  const bool table = !source.lookup_table.empty();
  const bool lens = calibration.lens && source.apply_lens;
  VideoDecisions& decisions = corrections.decisions;
  if (!table && !lens) {
    if (calibration.lens) decisions.undistortion = "none: the images were undistorted before";
    return;
  }
  if (recording.undistorted && !source.distorted) {
    decisions.undistortion = "none: the names say that the images are undistorted";
    job.warn(fmt::format(
        "{}: the names say _UND, so the images are taken as undistorted and the {} is not applied; "
        "`bonetrack new` takes --undistorted to confirm that, or --distorted to apply it",
        source.video.string(), table ? "lookup table" : "calibration's lens model"));
    return;
  }
  PixelMap map = table ? read_lookup_table(source.lookup_table, calibration.camera) : PixelMap{};
  if (lens) {
    PixelMap by_lens = map_from_lens(calibration.camera, *calibration.lens);
    map = table ? chained(map, by_lens) : std::move(by_lens);
  }
  corrections.undistortion = std::make_shared<const PixelMap>(std::move(map));
  decisions.lens_applied = lens;
  decisions.undistortion = table && lens ? "the lookup table, then the lens model"
                           : table       ? "the lookup table"
                                         : "the lens model";
}

}  // namespace

Calibration calibration_of(const CameraSource& source) {
  Calibration calibration = read_calibration(source.calibration, source.calibration_unit);
  if (source.move != SixNumbers{})
    calibration.camera.camera_from_world = pose_from_six(source.move) * calibration.camera.camera_from_world;
  return calibration;
}

Recording open_recording(const std::filesystem::path& path, const Job& job, NameDash dash) {
  if (!is_present(path))
    throw InputError(path, "no such folder or file; correct the path of this video in the trial");
  refuse_foreign_file(path);
  Recording recording;
  if (holds_dicom(path)) {
    recording = open_xray_dicom(path, job);
  } else {
    if (is_folder(path)) {
      recording = open_image_folder(path, job, dash);
    } else {
      recording = is_image_name(path) ? open_image_file(path) : open_video_file(path, job);
    }
    if (extension_of(path) != ".cine") apply_photron_header(path, recording, job);
  }
  recording.undistorted = recording.undistorted || is_marked_undistorted(path);
  return recording;
}

Recording open_video(const std::filesystem::path& path, Pairing pairing, const Job& job) {
  CameraRecording camera{path, open_recording(path, job)};
  camera.recording.video = paired_video(camera, pair_images({&camera, 1}, pairing, job).front());
  camera.recording.decisions = camera.recording.video->decisions();
  return std::move(camera.recording);
}

std::vector<View> load_views(std::span<const CameraSource> sources, Pairing pairing,
                             std::optional<double> frame_rate, const Job& job) {
  std::vector<Calibration> calibrations;
  std::vector<CameraRecording> cameras;
  for (const CameraSource& source : sources) {
    Calibration& calibration = calibrations.emplace_back(calibration_of(source));
    cameras.push_back({source.video, open_recording(source.video, job, source.name_dash),
                       whole_frames(source.frame_offset)});
    calibration.camera = checked_camera(source, calibration, cameras.back().recording.shape);
  }
  std::vector<PairedImages> paired = pair_images(cameras, pairing, job);
  std::vector<View> views;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const CameraSource& source = sources[index];
    const std::shared_ptr<const Video> video = paired_video(cameras[index], std::move(paired[index]));
    VideoCorrections corrections{
        .changes = {source.invert.value_or(false), source.mirror, source.flip_vertical},
        .frame_rate = frame_rate,
        .decisions = video->decisions()};
    if (frame_rate) {
      corrections.decisions.frame_rate_source = "the user";
      corrections.decisions.playback_rate = false;
    }
    if (source.invert) {
      corrections.decisions.polarity = *source.invert ? "inverted, as stated" : "not inverted, as stated";
      corrections.decisions.polarity_stated = true;
    }
    add_undistortion(source, calibrations[index], cameras[index].recording, corrections, job);
    views.push_back({calibrations[index].camera, corrected(video, std::move(corrections)), source.filters,
                     whole_frames(source.frame_offset) - source.frame_offset});
  }
  return views;
}

View load_view(const CameraSource& source, std::optional<double> frame_rate, const Job& job) {
  return load_views({&source, 1}, Pairing::kAuto, frame_rate, job).front();
}

void warn_of_playback_rate(std::span<const View> views, const Job& job) {
  constexpr double kFastestPlayback = 60.01;
  const auto timed =
      std::ranges::find_if(views, [](const View& view) { return view.video->frame_rate().has_value(); });
  if (timed == views.end() || !timed->video->decisions().playback_rate) return;
  const double rate = *timed->video->frame_rate();
  if (rate > kFastestPlayback) return;
  job.warn(fmt::format(
      "the video states a frame rate of {:g} Hz, which may be its rate for playback and not that of "
      "the recording; give the true rate, or confirm this one, with --frame-rate",
      rate));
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
