// Placing the pieces of a frame from the frames before, from their neighbours, and from keys and hints.
#pragma once

#include "libtracker/estimation/frame_state.h"

namespace bonetrack {

/// Tries each active piece where its own motion leads, where its neighbour carries it and where it was found
/// before; one that then fits poorly is searched for nearby.
void place_as_predicted(FrameState& state);

/// Offers the active pieces the poses that their neighbours carry them to, for as long as one takes any.
void carry(FrameState& state);

}  // namespace bonetrack
