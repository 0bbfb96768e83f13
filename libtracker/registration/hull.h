#pragma once

#include <array>
#include <vector>

#include "kernels/types.h"
#include "libtracker/scene/volume.h"

namespace bonetrack {

/// The first and last non-zero voxel of every `stride`-th row and page, in voxel coordinates. With a stride
/// of 1 they have the same convex hull as the bone.
std::vector<Vec3> row_ends(const Volume& volume, int stride = 1);

/// The directions, in the bone's coordinate system, of the planes that wrap a bone most tightly. They serve
/// for blurred copies of the volume too.
struct HullDirections {
  std::array<Vec3, kernels::kSlabs - 3> slabs{};  ///< The other three are the grid's own axes.
  Mat3 box{};                                     ///< One axis in each row.
};

HullDirections choose_hull(const Volume& volume);

}  // namespace bonetrack
