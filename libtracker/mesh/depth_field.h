#pragma once

#include "libtracker/scene/volume.h"

namespace bonetrack {

/// How deep inside a bone each point lies, and points on its surface, in the bone's coordinates.
class DepthField {
 public:
  explicit DepthField(const Volume& volume);

  /// In mm; 0 outside.
  [[nodiscard]] double depth(const Vec3& point) const;
  [[nodiscard]] double depth_of_voxel(std::size_t index) const;
  /// The direction in which the depth grows, per mm.
  [[nodiscard]] Vec3 slope(const Vec3& point) const;
  [[nodiscard]] const std::vector<Vec3>& surface() const { return surface_; }

 private:
  Volume depths_;
  Affine voxel_from_bone_;
  std::vector<Vec3> surface_;
};

}  // namespace bonetrack
