#pragma once

#include <span>
#include <string>
#include <string_view>

#include "libtracker/scene/curve.h"

namespace bonetrack {

/// Text that stays text in HTML and SVG, in attributes too.
std::string escaped(std::string_view text);

/// Frames, both ends included.
using FrameSpan = std::pair<int, int>;

/// An SVG element that plots up to three curves over the frames of `shown`, with the `marked` ones shaded.
std::string svg_plot(const std::string& title, std::span<const Curve> curves, const FrameSpan& shown,
                     std::span<const FrameSpan> marked);

}  // namespace bonetrack
