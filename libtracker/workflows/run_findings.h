// What a tracking run says of its trial's set-up.
#pragma once

#include "libtracker/workflows/track.h"

namespace bonetrack {

/// The run's own findings, or those of a check if the trial fits badly. The poses that passed in spite of a
/// mistake are flagged, as all are if that check did not come to its end. `options` are as the run took them.
std::vector<Finding> findings_of(gpu::Device& device, const Trial& trial, Tracked& tracked,
                                 TrackOptions options, const RunPlace& place, const Job& job);

}  // namespace bonetrack
