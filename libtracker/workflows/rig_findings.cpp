#include "libtracker/workflows/rig_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bonetrack {
namespace {

// A rig that needs less than these is sound.
constexpr double kSoundPixels = 1;
constexpr double kSoundFrames = 0.05;
constexpr double kOffsetDeviations = 2;
/// An offset this near to half a frame is that of views which are exposed in turn.
constexpr double kNearHalfFrames = 0.1;

constexpr const char* kCorrected = "Tracked poses are corrected for it";
constexpr const char* kOrOutOfStep = ", unless the cameras are out of step, which only a video would show";
constexpr const char* kUncorrected =
    "The poses are not corrected for it, which takes a run of the automatic method over the whole track, "
    "with "
    "no locked or kept keys and no fixed cameras";

/// The least offset that is told from none.
double least_offset(const CameraReport& camera) {
  return std::max(kSoundFrames, kOffsetDeviations * camera.time_offset_uncertainty_frames.value_or(0));
}

bool is_out_of_step(const CameraReport& camera) {
  return std::abs(camera.time_offset_frames) >= least_offset(camera);
}

bool is_miscalibrated(const CameraReport& camera) {
  return camera.correction_pixels >= kSoundPixels;
}

/// For each camera, the frame offset that would leave nothing to correct.
std::vector<double> mending_offsets(const Trial& trial, const std::vector<CameraReport>& measured) {
  std::vector<double> offsets;
  for (const CameraReport& camera : measured) {
    const View& view = trial.views.at(offsets.size());
    double offset = view.video->decisions().frame_offset - view.time_offset_frames;
    if (is_out_of_step(camera)) {
      offset -= camera.time_offset_frames;
      // Cameras on one clock are whole or half frames apart.
      const double half = std::round(2 * offset) / 2;
      const double reach =
          std::max(least_offset(camera), 0.1 * std::min(std::abs(camera.time_offset_frames), 1.0));
      if (std::abs(offset - half) < reach && reach <= 0.25) offset = half;
    }
    offsets.push_back(std::round(100 * offset) / 100 + 0.0);
  }
  return offsets;
}

Finding timing_finding(const Trial& trial, const std::vector<CameraReport>& measured, int index,
                       const SharedRig& applied) {
  const CameraReport& camera = measured[index];
  const double frames = std::abs(camera.time_offset_frames);
  const auto& uncertainty = camera.time_offset_uncertainty_frames;
  const std::string amount =
      fmt::format("{:.2f}{} frames {}", frames,
                  uncertainty ? fmt::format(" +/- {:.2f}", std::max(*uncertainty, 0.01)) : "",
                  camera.time_offset_frames > 0 ? "late" : "early");
  const std::string cause =
      std::abs(frames - 0.5) <= kNearHalfFrames
          ? "That is ordinary where the views are exposed in turn"
          : "The cameras were probably started apart, or a video has lost images at its start";
  const double offset = correction_of(applied, index).time_offset_frames;
  const bool is_corrected =
      offset != 0 && std::abs(offset - camera.time_offset_frames) < least_offset(camera);
  const std::vector<double> offsets = mending_offsets(trial, measured);
  const bool is_in_doubt = !is_corrected && std::ranges::any_of(measured, is_miscalibrated);
  return {.cause = "out-of-step",
          .camera = index,
          .seen = fmt::format("camera {} is {} against camera 0. {}. {}", index, amount, cause,
                              is_corrected ? kCorrected : kUncorrected),
          .remedy =
              is_in_doubt
                  ? "Make that run before you state an offset, since a faulty calibration can pass for one"
                  : fmt::format(
                        "To state it, give camera {} the frame offset {}; `bonetrack new --from TRIAL` takes "
                        "that as --frame-offset {}",
                        index, offsets[index], fmt::join(offsets, " --frame-offset "))};
}

Finding calibration_finding(const Trial& trial, const std::vector<CameraReport>& measured,
                            const SharedRig& applied) {
  const auto worst = std::ranges::max_element(measured, {}, &CameraReport::correction_pixels);
  const int index = static_cast<int>(worst - measured.begin());
  const double pixels = worst->correction_pixels;
  const double mm = pixels * pixel_size_at(trial.views.at(index).camera, common_focus(trial.cameras()));
  const CameraCorrection correction = correction_of(applied, index);
  const bool is_corrected = correction.corrected_from_calibrated != Pose{} &&
                            std::abs(correction.measured.correction_pixels - pixels) < kSoundPixels;
  return {
      .cause = "calibration",
      .camera = index,
      .seen = fmt::format(
          "the views agree only if camera {}'s image moves by {:.1f} pixels. A source or a detector has "
          "probably moved since the calibration{}. {}. Images cannot tell which camera moved, so the world's "
          "place is in doubt by about {:.2g} mm, which matters for a link to motion capture and not for "
          "joint motion",
          index, pixels, worst->time_offset_uncertainty_frames ? "" : kOrOutOfStep,
          is_corrected ? kCorrected : kUncorrected, mm),
      .remedy = is_corrected ? "Calibrate again, or use the corrected calibrations; `bonetrack track` and "
                               "`export` write them with --write-calibrations DIR"
                             : "Calibrate again, or make that run, which writes corrected calibrations with "
                               "--write-calibrations DIR"};
}

}  // namespace

std::vector<Finding> rig_findings(const Trial& trial, const std::vector<CameraReport>& measured,
                                  const SharedRig& applied) {
  std::vector<Finding> findings;
  for (int camera = 0; camera < std::ssize(measured); ++camera) {
    if (is_out_of_step(measured[camera]))
      findings.push_back(timing_finding(trial, measured, camera, applied));
  }
  if (std::ranges::any_of(measured, is_miscalibrated))
    findings.push_back(calibration_finding(trial, measured, applied));
  return findings;
}

void state_correction(const Finding& finding, const Trial& trial, const std::vector<CameraReport>& measured,
                      const SharedRig& applied, Project& project) {
  if (finding.cause == "out-of-step") {
    project.cameras.at(finding.camera.value()).frame_offset =
        mending_offsets(trial, measured)[finding.camera.value()];
    return;
  }
  for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
    SixNumbers& move = project.cameras[camera].move;
    move = six_from_pose(correction_of(applied, camera).corrected_from_calibrated * pose_from_six(move));
  }
}

bool is_sound(const SharedRig& rig) {
  return !rig || std::ranges::none_of(*rig, [](const CameraCorrection& camera) {
    return is_out_of_step(camera.measured) || is_miscalibrated(camera.measured);
  });
}

void warn_of_lost_rig(const std::string& place, const std::vector<SharedRig>& rigs, const Job& job) {
  const auto unsound = std::ranges::find_if_not(rigs, is_sound);
  if (unsound == rigs.end()) return;
  job.warn(
      fmt::format("{}: the poses fit the images only with corrected cameras ({}), and this does not hold "
                  "them. Keep the poses "
                  "in a project, or export the corrected calibrations with them; `bonetrack track` and "
                  "`export` do that with "
                  "--write-calibrations DIR",
                  place, correction_text(**unsound)));
}

void warn_of_lost_timing(const std::filesystem::path& place, const SharedRig& rig, const Job& job) {
  for (int camera = 0; rig && camera < std::ssize(*rig); ++camera) {
    if (!is_out_of_step((*rig)[camera].measured)) continue;
    job.warn(fmt::format(
        "{}: a calibration holds no timing, so camera {}'s frame offset must also change by {:+.2f}",
        place.string(), camera, -(*rig)[camera].time_offset_frames));
  }
}

std::string correction_text(const Rig& rig) {
  std::vector<std::string> cameras;
  for (const CameraCorrection& camera : rig) {
    const double frames = camera.time_offset_frames;
    cameras.push_back(
        fmt::format("camera {} by {:.1f} pixels{}", cameras.size(), camera.measured.correction_pixels,
                    std::abs(frames) < 0.005 ? "" : fmt::format(" and {:+.2f} frames", frames)));
  }
  return fmt::format("{}", fmt::join(cameras, ", "));
}

}  // namespace bonetrack
