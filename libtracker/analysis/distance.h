#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/curve.h"
#include "libtracker/scene/mesh.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

/// The least distance between two surfaces in each frame where both have a pose; 0 where they cross.
/// Each has at least one triangle. After a stop request, the remaining frames have no value.
Curve distance_curve(const Mesh& first, const Track& first_track, const Mesh& second,
                     const Track& second_track, const Job& job = {});

}  // namespace bonetrack
