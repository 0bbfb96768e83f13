#pragma once

#include "libtracker/figure/drawing.h"
#include "libtracker/figure/figure.h"

namespace bonetrack {

/// Without a height it is as high as its panels need.
Drawing draw_figure(const Figure& figure, double width, std::optional<double> height = {},
                    const Ink& ink = {});

}  // namespace bonetrack
