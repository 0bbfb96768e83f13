#pragma once

#include "libtracker/estimation/frame_state.h"

namespace bonetrack {

/// Searches the whole images for the bones that are lost or may be look-alikes, if their turn has come.
void reacquire(FrameState& state);

}  // namespace bonetrack
