#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/plan.h"

namespace bonetrack {

/// The automatic method: finds, follows, adjusts and judges the bones of the plan. Of the times, only that
/// for preparing the bones is filled in.
TrackResult estimate(gpu::Device& device, const Trial& trial, const Plan& plan, const TrackOptions& options,
                     const Job& job, const FitLimits& limits = {});

/// Whether a flag says that the bone does not fit, and not merely that the images show it poorly.
bool may_come_of_setup(const PoseQuality& quality, const FitLimits& limits = {});

/// Whether a flag says that the volume's mirror image fits better.
bool speaks_of_a_mirror(const std::string& flag);

/// Whether a flag names a rival pose, which judging a held key can neither find nor rule out.
bool comes_of_a_search(const std::string& flag);

}  // namespace bonetrack
