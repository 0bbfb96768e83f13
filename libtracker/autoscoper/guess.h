#pragma once

#include "libtracker/scene/classic_settings.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

/// The start for `frame`. The previous frames are `frame - step` and `frame - 2 step`. Where the track lacks
/// what a guess needs, the next simpler one is taken; empty only if it has no key at all.
std::optional<Pose> guess_pose(const Track& track, int frame, int step, Guess guess, const Vec3& centre);

}  // namespace bonetrack
