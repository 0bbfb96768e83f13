// One view hardly tells a tilt towards the source from one away from it. The mirror image of a pose in the
// plane across the ray looks the same, and for a bone that is nearly symmetric that is a pose too.
#pragma once

#include "libtracker/estimation/frame_state.h"

namespace bonetrack {

/// One for each plane in which the bone may be symmetric; none unless there is one camera.
std::vector<Candidate> reflections_of(const Skeleton& skeleton, int piece, const Pose& pose);

/// Whether `b` is about one of those of `a`.
bool is_reflection(const Skeleton& skeleton, int piece, const Pose& a, const Pose& b,
                   const FitLimits& limits);

/// Weighs each active bone against its reflection. One frame says little, so a bone changes over only once
/// the frames before it, with this one, speak for that.
void weigh_reflections(FrameState& state);

/// Whether the poses around one frame beat their reflections by more than their margins scatter. That frame
/// must have a reflection.
bool beats_reflection(std::span<const Measurement> measurements, int frame, const FitLimits& limits);

}  // namespace bonetrack
