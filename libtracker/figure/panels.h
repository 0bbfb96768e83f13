// The two kinds of panel, each within the area that the layout gives it.
#pragma once

#include "libtracker/figure/canvas.h"
#include "libtracker/figure/figure.h"

namespace bonetrack {

Rgba stretch_colour(Stretch::Kind kind, bool is_partial);
inline constexpr double kBandOpacity = 0.22;

/// `labels` are those of the figure's series, in the order of their styles.
void draw_curves(Canvas& canvas, const Area& area, const Figure& figure, const Panel& panel,
                 const std::vector<std::string>& labels);
void draw_map(Canvas& canvas, const Area& area, const Panel& panel);

}  // namespace bonetrack
