#pragma once

#include "libtracker/base/random.h"
#include "libtracker/scene/volume.h"

namespace bonetrack::synthetic {

/// Voxel values are Hounsfield units plus 1000, as in a scan; this is that of dense cortex.
constexpr double kCortexValue = 3900;

/// Lengths are in mm. Width runs along the bone frame's x, and depth along its y.
struct BoneEnd {
  double half_width = 0;
  double half_depth = 0;
  double flare = 0;    ///< The length over which the shaft widens to this end.
  double dome = 0;     ///< How far the middle of the joint surface stands above its rim; negative for a dish.
  double styloid = 0;  ///< The height of a process on the rim, on the side of -x.
};

struct BoneShape {
  double length = 0;
  double shaft_radius = 0;
  double cortex = 0;  ///< Its thickness in the shaft.
  BoneEnd top{};
  BoneEnd bottom{};  ///< Left empty, the scan ends in the shaft.
};

inline constexpr BoneShape kRadiusShape{78, 7.6, 2.7, {16, 11, 44, -3, 7}, {}};
inline constexpr BoneShape kUlnaShape{68, 5.8, 2.4, {9.5, 8, 24, 1, 5.5}, {}};
inline constexpr BoneShape kMetacarpalShape{64, 4.3, 2.1, {7, 7.8, 22, 5, 0}, {7.8, 8, 20, -1, 3.5}};
inline constexpr BoneShape kPhalanxShape{42, 4, 1.7, {5.6, 4.4, 13, 2, 0}, {7.6, 6, 17, -1.5, 0}};
inline constexpr BoneShape kCarpalShape{17, 6, 0.9, {6, 7, 8, 4, 1}, {7.5, 8, 8, 2, 2}};

/// A bone with cortex, marrow and trabeculae, in the frame of a TIFF volume. Its top is on the first page and
/// its axis runs through the middle of each page. `random` bends it and makes it lopsided.
Volume procedural_bone(const BoneShape& shape, const Vec3& voxel_mm, Random& random);

}  // namespace bonetrack::synthetic
