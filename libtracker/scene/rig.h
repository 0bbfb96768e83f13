// What the bones say of the cameras, beyond their calibrations and stated timing.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libtracker/geometry/camera.h"

namespace bonetrack {

/// What a run measured of one camera against its calibration and stated timing, whether or not the poses
/// were corrected for it.
struct CameraReport {
  double time_offset_frames = 0;
  /// A standard deviation. Empty where the frames are no video, or there is one camera.
  std::optional<double> time_offset_uncertainty_frames{};
  double correction_pixels = 0;  ///< The root mean square of how far the correction moves the bones' images.

  bool operator==(const CameraReport&) const = default;
};

struct CameraCorrection {
  /// In the camera's own coordinate system: it goes in front of the calibration's `camera_from_world`.
  Pose corrected_from_calibrated{};
  /// Added to the view's stated offset: positive if its image n shows a later moment than was thought.
  double time_offset_frames = 0;
  /// By the run that found the correction. It tells, without the videos, whether the correction matters.
  CameraReport measured{};

  bool operator==(const CameraCorrection&) const = default;
};

/// A correction for each camera. Poses that were found with it are true only together with it.
using Rig = std::vector<CameraCorrection>;
/// Null for the cameras as they are given.
using SharedRig = std::shared_ptr<const Rig>;

inline Camera corrected(Camera camera, const CameraCorrection& correction) {
  camera.camera_from_world = correction.corrected_from_calibrated * camera.camera_from_world;
  return camera;
}

/// Null if it corrects nothing.
SharedRig shared_rig(Rig rig);
bool is_same_rig(const SharedRig& a, const SharedRig& b);
/// None for a camera that was added after the rig was found.
CameraCorrection correction_of(const SharedRig& rig, int camera);

}  // namespace bonetrack
