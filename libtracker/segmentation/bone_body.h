// From the voxels that were given to a bone to its label.
#pragma once

#include <span>

#include "libtracker/scene/label_map.h"
#include "libtracker/segmentation/bone_tissue.h"

namespace bonetrack {

/// The block around voxels of a grid, with a margin, as far as the grid's inner block goes.
VoxelBlock block_around(std::span<const int> voxels, const VoxelIndex& size, int margin);

/// One bone's voxels with the marrow that they enclose, and without the gaps that lie open. Ascending.
std::vector<int> filled_body(const WorkingScan& scan, const BoneTissue& tissue, std::span<const int> voxels);

/// The CT's voxels that lie in these of the working scan.
std::vector<VoxelRun> runs_in_ct(const WorkingScan& scan, const VoxelIndex& ct_size,
                                 std::span<const int> voxels);

/// Adds a voxel that comes after all in `runs`.
void append_voxel(std::vector<VoxelRun>& runs, const VoxelIndex& at);

}  // namespace bonetrack
