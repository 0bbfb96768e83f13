// The lanes of the timeline, in which keys are dragged.
#pragma once

#include <QPainter>
#include <array>

#include "libtracker/scene/curve.h"

namespace bonetrack::ui {

/// From frames and values to a rectangle of the screen. Frame f is in the middle of the span from f to f + 1.
struct PlotAxes {
  QRectF area{};
  double first = 0;
  double count = 1;
  double middle = 0;
  double span = 1;

  [[nodiscard]] double x(double frame) const {
    return area.left() + (frame + 0.5 - first) / count * area.width();
  }
  [[nodiscard]] double frame_at(double place) const {
    return first + (place - area.left()) / area.width() * count - 0.5;
  }
  [[nodiscard]] double y(double value) const {
    return area.center().y() - (value - middle) / span * area.height();
  }
};

/// The least and the greatest of those that are numbers; 0 twice if none is.
std::array<double, 2> value_range(const std::vector<double>& values);
/// A line with gaps at NaN, in the painter's pen.
void paint_series(QPainter& painter, const PlotAxes& axes, const std::vector<double>& values);
/// Frame numbers along `ruler`, and faint lines from them through the axes' area.
void paint_frame_ticks(QPainter& painter, const PlotAxes& axes, const QRectF& ruler);

}  // namespace bonetrack::ui
