#pragma once

#include <span>
#include <vector>

#include "libtracker/scene/volume.h"

namespace bonetrack {

/// The bone in a CT that none of the `listed` volumes covers, in pieces that part at the joints. One bone may
/// come as several pieces, and bones whose joint space the scan does not show as one.
///
/// The listed volumes share the scan's coordinate system and its scale of values, from which every threshold
/// is taken. Each piece is cropped, lies on the scan's lattice, and has the scan's values inside, marrow
/// included. The heaviest and nearest to the listed bones come first; bone far from them is left out.
std::vector<Volume> unlisted_pieces(const Volume& scan, std::span<const Volume* const> listed,
                                    int most_pieces);

}  // namespace bonetrack
