#pragma once

#include "libtracker/scene/image.h"

namespace bonetrack {

/// Whether `summed` makes the frame smaller, and its sums fit in sixteen bits.
bool can_be_summed(const Frame& frame, int binning);

/// Each square of `binning` pixels added up. Nothing is rounded, so the pyramid comes out the same, and fewer
/// bytes go to the device.
Frame summed(const Frame& frame, int binning);

}  // namespace bonetrack
