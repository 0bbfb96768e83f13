#pragma once

#include <span>

#include "libtracker/geometry/pose.h"
#include "libtracker/scene/volume.h"

namespace bonetrack {

struct PlacedVolume {
  const Volume* volume = nullptr;
  Pose common_from_bone{};
};

/// Several volumes as one coarse one in their common coordinates. It fades out towards `radius_mm` from
/// `middle`, which leaves no false edge there.
Volume composite(std::span<const PlacedVolume> parts, const Vec3& middle, double radius_mm);

}  // namespace bonetrack
