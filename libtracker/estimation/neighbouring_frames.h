// A frame or two do not show the motion, and without it the cameras' timing can be neither told from their
// calibration nor corrected for. Such a run borrows the frames on either side.
#pragma once

#include "libtracker/estimation/plan.h"

namespace bonetrack {

/// The plan with up to `reach` more frames at each end; empty if the trial has none.
std::optional<Plan> widened(const Plan& plan, int reach, int frame_count);

/// Drops all that is not of the plan's frames.
void narrow(TrackResult& result, const Plan& plan);

}  // namespace bonetrack
