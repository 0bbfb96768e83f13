#pragma once

#include "libtracker/estimation/image_terms.h"

namespace bonetrack {

/// The frames of a video in which a bone has slipped in its joints. `offsets` says how it lies from where its
/// neighbours put it, in pixels and its own axes, where that is known. A joint may bend far and fast, but not
/// in a single step. So one side of such a step has slipped: that which comes back to the other sooner, or
/// else each that does not lie as it was scanned. A side is never trusted against one that does.
std::vector<bool> slips_of(std::span<const std::optional<Twist>> offsets, const FitLimits& limits);

}  // namespace bonetrack
