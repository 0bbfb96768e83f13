// One view hardly shows a bone's distance, nor its tilt out of the image's plane.
#pragma once

#include "libtracker/estimation/frame_state.h"

namespace bonetrack {

/// The coarse levels change those at will, and the fine ones do not find the way back. So each bone that has
/// no joints is also tried with the distance and the tilt that its motion led to, and with others beside its
/// own.
void search_depths(FrameState& state);

}  // namespace bonetrack
