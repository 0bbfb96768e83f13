#pragma once

#include "libtracker/segmentation/operations/grid.h"

namespace bonetrack {

/// For each axis, whether the grid's first and last face cut through the specimen.
using CutFaces = std::array<std::array<bool, 2>, 3>;

/// The voxels from which rays in 26 directions meet `walls` within `reach` voxels, all but `most_misses`.
/// Unlike the filling of holes, this finds the marrow behind a cortex that has gaps. A ray that leaves by a
/// cut face counts neither way, but half of the rays must hit. `reach` is under 255.
Mask enclosed_by(const Mask& walls, int reach, int most_misses, const CutFaces& cut = {});

/// The mask, and all that a ball of this radius cannot reach from outside.
Mask closed_from_outside(const Mask& mask, double radius);

}  // namespace bonetrack
