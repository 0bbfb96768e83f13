#pragma once

// From a CT and its label map to the volume of one bone.

#include <vector>

#include "libtracker/scene/scan.h"
#include "libtracker/scene/volume.h"

namespace bonetrack {

/// The segments that have voxels: those that the file names, or else one for each value above 0.
std::vector<Segment> find_segments(const Scan& labels);

/// Whether the two have the same voxels at the same places, in any of the ways in which each can be placed.
bool share_grid(const Scan& ct, const Scan& labels);
/// Whether their grids fill the same box, if perhaps in another order.
bool cover_same_box(const Scan& ct, const Scan& labels);

/// For each voxel of the CT, 1 plus the index of the last of `segments` that covers it, or 0. The label map
/// may have any grid.
std::vector<std::uint16_t> segment_numbers(const Scan& ct, const Scan& labels,
                                           const std::vector<Segment>& segments);

/// The CT's values inside one segment and 0 outside, cropped around it, in the CT's coordinates. The label
/// map may have any grid. Empty of voxels if the segment holds none of the CT above 0.
Volume cut_out(const Scan& ct, const Scan& labels, int value, int layer);

}  // namespace bonetrack
