#pragma once

// Some programs fill the frames that were not tracked with a copy of the nearest pose.

#include <vector>

#include "libtracker/scene/track.h"

namespace bonetrack {

/// The frames whose pose is only a copy of a neighbour's. A bone that never moves has none.
std::vector<int> repeated_frames(const Track& track);

}  // namespace bonetrack
