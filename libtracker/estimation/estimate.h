#pragma once

#include "libtracker/estimation/plan.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// The automatic method: finds, follows and judges the bones of the plan.
TrackResult estimate(Matcher& matcher, const Plan& plan, const TrackOptions& options, const Job& job);

/// Puts the plan's keys back into `tracks`, in the frames that it covers.
void restore_keys(const Plan& plan, Tracks& tracks);

}  // namespace bonetrack
