// Colours that people with any of the common colour deficiencies can tell apart.
#pragma once

#include "libtracker/figure/drawing.h"

namespace bonetrack {

/// Okabe and Ito's, with dashes that tell the lines apart in grey too. It has no points.
DrawnShape series_style(int index, const Ink& ink);

inline constexpr Rgba kFarColour = rgba(0xd9d9d9);
/// Less of an overlap than this is rounding.
inline constexpr double kTouchingMm = 0.01;
inline constexpr Rgba kOverlapColour = rgba(0xd55e00);

/// From yellow at 0 to violet at `greatest`, darker all the way. Below 0 the surfaces overlap.
Rgba distance_colour(double distance, double greatest);

}  // namespace bonetrack
