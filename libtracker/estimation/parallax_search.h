// Finding how far the views miss each other, where that is further than a refinement reaches.
#pragma once

#include "libtracker/estimation/frame_fit.h"

namespace bonetrack {

/// Under a knocked camera, a bone settles where it fits one view and not the other. This tries the largest
/// listed bone from there with other parallaxes. Returns the one, in mm, with which it fits clearly better,
/// and convincingly.
std::optional<double> search_parallax(const FrameFit& fit);

}  // namespace bonetrack
