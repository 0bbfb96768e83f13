#pragma once

#include <memory>
#include <vector>

#include "libtracker/geometry/pose.h"
#include "libtracker/scene/volume.h"

namespace bonetrack::synthetic {

/// A volume placed in the rest frame, which is the world as the model's poses arrange it, and its
/// measurements.
struct Body {
  std::shared_ptr<const Volume> volume{};
  Affine rest_from_voxel{};
  Affine voxel_from_rest{};
  std::vector<Vec3> inside{};   ///< Some thousand evenly spread points.
  std::vector<Vec3> surface{};  ///< The same on the surface.
  double solid_mm3 = 0;
  Vec3 middle{};     ///< Of the box around it.
  Mat3 axes{};       ///< In rows: along its length, its width and its depth.
  Vec3 half_size{};  ///< Along each of `axes`.

  [[nodiscard]] bool contains(const Vec3& point) const;
};

/// An empty volume gives a body with no points.
Body make_body(std::shared_ptr<const Volume> volume, const Pose& rest_from_bone);
/// The body enlarged about the origin, and then moved.
Body transformed(Body body, const Pose& move, double scale = 1);
/// How many of the surface points of `a`, once moved, lie in `b`; counting stops at `enough`.
int overlap(const Body& a, const Pose& move, const Body& b, int enough);
/// The middle of the body's last few mm in a direction.
Vec3 tip(const Body& body, const Vec3& direction);

/// A rotation that takes z to `along`, and x as near to `across` as it can.
Mat3 rotation_towards(const Vec3& along, const Vec3& across);

}  // namespace bonetrack::synthetic
