#pragma once

#include <array>

#include "libtracker/scene/colour.h"
#include "libtracker/scene/image.h"

namespace bonetrack {

/// A colour picture of an inverted radiograph, with bone dark as on the detector and the shadows lifted.
Image overlay_base(const Image& radiograph);

/// Draws the outline of an unfiltered DRR of the same size.
void draw_outline(Image& picture, const Image& drr, const Colour& colour);

}  // namespace bonetrack
