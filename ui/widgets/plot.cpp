#include "ui/widgets/plot.h"

#include <QPainter>
#include <cmath>

#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

/// Returns whether there are any.
bool shade_suspects(QPainter& painter, const PlotAxes& axes, const std::vector<double>& suspect) {
  QColor shade = theme().bad;
  shade.setAlphaF(0.25F);
  for (int frame = 0; frame < std::ssize(suspect); ++frame) {
    if (suspect[frame] != 1) continue;
    const double left = axes.x(frame - 0.5);
    while (frame + 1 < std::ssize(suspect) && suspect[frame + 1] == 1) ++frame;
    // Never thinner than two pixels, so that none is lost in a long trial.
    painter.fillRect(
        QRectF(left, axes.area.top(), std::max(axes.x(frame + 0.5) - left, 2.0), axes.area.height()), shade);
  }
  return std::ranges::count(suspect, 1) > 0;
}

void paint_lane(QPainter& painter, const QRectF& lane, const Curves& curves, const Curve& suspect) {
  std::vector<double> ends;
  for (const Curve& curve : curves) {
    for (const double end : value_range(curve.values)) ends.push_back(end);
  }
  const auto [least, greatest] = value_range(ends);
  const PlotAxes axes{lane.adjusted(52, 24, -10, -20), 0, static_cast<double>(curves.front().values.size()),
                      (least + greatest) / 2, std::max(1.1 * (greatest - least), 1e-3)};
  paint_frame_ticks(painter, axes, {axes.area.left(), axes.area.bottom(), axes.area.width(), 20});
  const double step = round_step(axes.span * 28 / std::max(axes.area.height(), 28.0));
  for (double tick = std::ceil((axes.middle - axes.span / 2) / step);
       tick * step <= axes.middle + axes.span / 2; ++tick) {
    const double y = axes.y(tick * step);
    painter.fillRect(QRectF(axes.area.left(), std::round(y), axes.area.width(), 1), theme().panel);
    painter.drawText(QRectF(lane.left(), y - 8, 46, 16), Qt::AlignRight | Qt::AlignVCenter,
                     QString::number(tick * step + 0.0));
  }
  if (shade_suspects(painter, axes, suspect.values) && lane.top() == 0) {
    painter.setPen(theme().bad);
    painter.drawText(lane.adjusted(0, 4, -10, 0), Qt::AlignRight | Qt::AlignTop, "Shaded: suspect");
  }
  double x = axes.area.left();
  for (int index = 0; index < std::ssize(curves); ++index) {
    const Curve& curve = curves[index];
    const QString text = qt(curve.name) + (curve.unit.empty() ? "" : " (" + qt(curve.unit) + ")");
    painter.setPen(QPen(index < 3 ? axis_colour(index) : theme().caution, 1.5));
    painter.drawText(QPointF(x, lane.top() + 17), text);
    x += painter.fontMetrics().horizontalAdvance(text) + 16;
    paint_series(painter, axes, curve.values);
  }
}

}  // namespace

std::array<double, 2> value_range(const std::vector<double>& values) {
  std::array range{kNoValue, kNoValue};
  for (const double value : values) range = {std::fmin(range[0], value), std::fmax(range[1], value)};
  return std::isnan(range[0]) ? std::array{0.0, 0.0} : range;
}

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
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

Plot::Plot() {
  setObjectName("plot");
  setMinimumHeight(220);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Plot::set_curves(Curves curves, Curve suspect) {
  suspect_ = std::move(suspect);
  curves_ = std::move(curves);
  update();
}

void Plot::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().base);
  painter.setRenderHint(QPainter::Antialiasing);
  std::vector<Curves> lanes;
  for (const Curve& curve : curves_) {
    const auto lane =
        std::ranges::find(lanes, curve.unit, [](const Curves& others) { return others.front().unit; });
    (lane == lanes.end() ? lanes.emplace_back() : *lane).push_back(curve);
  }
  const double lane_height = height() / static_cast<double>(std::max<std::size_t>(lanes.size(), 1));
  for (int lane = 0; lane < std::ssize(lanes); ++lane)
    paint_lane(painter, QRectF(0, lane * lane_height, width(), lane_height), lanes[lane], suspect_);
}

}  // namespace bonetrack::ui
