#pragma once

#include "libtracker/estimation/frame_state.h"

namespace bonetrack {

/// Searches the whole images for the bones that are lost or may be look-alikes, if their turn has come.
/// `on_search` may be empty, and is as in TrackOptions.
void reacquire(FrameState& state, const std::function<void(const std::vector<int>& bones)>& on_search);

}  // namespace bonetrack
