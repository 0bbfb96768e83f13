#include "ui/widgets/plot_axes.h"

#include <QPainter>
#include <cmath>

#include "libtracker/figure/canvas.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {

std::array<double, 2> value_range(const std::vector<double>& values) {
  std::array range{kNoValue, kNoValue};
  for (const double value : values) range = {std::fmin(range[0], value), std::fmax(range[1], value)};
  return std::isnan(range[0]) ? std::array{0.0, 0.0} : range;
}

void paint_series(QPainter& painter, const PlotAxes& axes, const std::vector<double>& values) {
  const int first = std::max(static_cast<int>(axes.first) - 1, 0);
  const int end = std::min(static_cast<int>(axes.first + axes.count) + 2, static_cast<int>(values.size()));
  painter.save();
  // A wide pen on more points than pixels would take longer than the window may.
  if (4 * axes.count > axes.area.width())
    painter.setPen(QPen(painter.pen().color(), 0, painter.pen().style()));
  QPolygonF line;
  for (int frame = first; frame <= end; ++frame) {
    if (frame < end && !std::isnan(values[frame])) {
      line << QPointF(axes.x(frame), axes.y(values[frame]));
      continue;
    }
    line.size() == 1 ? painter.drawEllipse(line.front(), 1, 1) : painter.drawPolyline(line);
    line.clear();
  }
  painter.restore();
}

void paint_frame_ticks(QPainter& painter, const PlotAxes& axes, const QRectF& ruler) {
  const int step =
      static_cast<int>(round_step(std::max(56 * axes.count / std::max(axes.area.width(), 1.0), 1.0)));
  painter.setPen(theme().faint);
  for (int frame = step * static_cast<int>(std::ceil(axes.first / step));
       frame + 0.5 < axes.first + axes.count; frame += step) {
    const double x = std::floor(axes.x(frame));
    painter.fillRect(QRectF(x, axes.area.top(), 1, axes.area.height()), theme().panel);
    painter.drawText(QRectF(x - 30, ruler.top(), 60, ruler.height()), Qt::AlignCenter,
                     QString::number(frame));
  }
}

}  // namespace bonetrack::ui
