#pragma once

#include <vector>

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// What the tracker needs to know of a bone's form. Positions are in the bone's coordinate system.
struct Shape {
  Mat3 axes{};           ///< The principal axes by rows, the longest first.
  Vec3 half_extents{};   ///< From the centre to the farthest point, along each axis.
  double radius_mm = 0;  ///< Of gyration.
  double length_mm = 0;
  double width_mm = 0;         ///< Of a cylinder of the same length and volume.
  double mean_value = 0;       ///< Of the non-zero voxels.
  bool is_raw_crop = false;    ///< See crop.h.
  std::vector<Vec3> points{};  ///< A few thousand, spread evenly through the bone.
  /// Of a trial's only camera, in the world. Along its ray a translation shows only in the bone's size.
  std::optional<Vec3> lone_source{};
};

/// Throws InputError for a bone with nothing in it.
Shape measure_shape(const Bone& bone);

/// The share of `shape`'s points that lie inside `other`.
double share_inside(const Shape& shape, const Pose& pose, const Bone& other, const Pose& other_pose);

}  // namespace bonetrack
