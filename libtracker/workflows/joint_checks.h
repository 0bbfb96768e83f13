// What can be said of a joint's curves: how sure they are, and whether a body could make them.
#pragma once

#include <array>
#include "libtracker/analysis/joints.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

/// Of the translation and of the rotation, and then of each of the first three `curves`. NaN where a pose has
/// none.
Curves uncertainty_curves(const NamedTrack& track, const std::array<int, 2>& joint,
                          const std::vector<Bone>& bones, const JointOptions& options, const Curves& curves);

/// Of angles near a singularity, and of clinical ones that no such joint reaches. Suspect frames do not
/// count.
void warn_of_implausible(const Curves& curves, const Curve& suspect, const JointOptions& options,
                         const Job& job);

}  // namespace bonetrack
