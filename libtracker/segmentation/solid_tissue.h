// Finds bone, and fills its marrow.
#pragma once

#include "libtracker/segmentation/bone_tissue.h"

namespace bonetrack {

/// It takes in the voxels that share a face or an edge.
constexpr double kSmallBall = 1.5;

/// All kinds but `kJointSpace`, and the count of the voxels that a cortex nearly encloses, and yet are left
/// out.
std::pair<Grid<Tissue>, int> solid_tissue_of(const WorkingScan& scan, const Job& job);

}  // namespace bonetrack
