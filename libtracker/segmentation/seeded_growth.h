// Shares out bone among seeds where the scan shows no joint space between them.
#pragma once

#include <span>

#include "libtracker/segmentation/bone_tissue.h"

namespace bonetrack {

struct Source {
  int voxel = 0;  ///< Of the working scan.
  int owner = 0;
};

/// The owner of each of `voxels`: that of the source from which it is easiest to reach. Paths keep to the
/// marrow, and shun cortex, valleys and thin bridges. It is -1 where none leads.
std::vector<int> grow_from(std::span<const Source> sources, std::span<const int> voxels,
                           const WorkingScan& scan, const BoneTissue& tissue);

/// The middles of further bones among `voxels` that are as large, and as well walled off, as those of the
/// sources are from each other: the next vertebrae of a spine whose discs the slices blur.
std::vector<int> bones_like(std::span<const Source> sources, std::span<const int> voxels,
                            const WorkingScan& scan, const BoneTissue& tissue);

}  // namespace bonetrack
