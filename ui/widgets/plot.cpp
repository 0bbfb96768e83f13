#include "ui/widgets/plot.h"

#include <QPainter>

#include "libtracker/figure/layout.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

constexpr double kPixelsPerPoint = 1.45;

Rgba rgba_of(const QColor& colour) {
  return {colour.redF(), colour.greenF(), colour.blueF(), 1};
}

void paint_drawn(QPainter& painter, const DrawnShape& shape) {
  QPolygonF points;
  for (const Vec2& point : shape.points) points << kPixelsPerPoint * qt(point);
  QPen pen(qt(shape.colour), kPixelsPerPoint * shape.width, shape.width > 0 ? Qt::SolidLine : Qt::NoPen,
           Qt::RoundCap, Qt::RoundJoin);
  QList<double> dashes;
  for (const double dash : shape.dashes) dashes << dash / shape.width;
  if (!dashes.isEmpty()) pen.setDashPattern(dashes);
  // A wide pen on very many points, or very many shapes, would take longer than the window may.
  if (points.size() > 600 || shape.is_filled) pen.setWidth(0);
  painter.setRenderHint(QPainter::Antialiasing, points.size() != 3 || !shape.is_filled);
  painter.setPen(pen);
  painter.setBrush(qt(shape.colour));
  shape.is_filled ? painter.drawPolygon(points) : painter.drawPolyline(points);
}

void paint_drawn(QPainter& painter, const DrawnText& text) {
  QFont font = painter.font();
  font.setPixelSize(static_cast<int>(kPixelsPerPoint * text.size));
  font.setBold(text.is_bold);
  painter.save();
  painter.setFont(font);
  painter.setPen(qt(text.colour));
  painter.translate(kPixelsPerPoint * qt(text.place));
  if (text.runs_upwards) painter.rotate(-90);
  painter.drawText(QPointF(-text.anchor * painter.fontMetrics().horizontalAdvance(qt(text.text)), 0),
                   qt(text.text));
  painter.restore();
}

}  // namespace

Plot::Plot() {
  setObjectName("plot");
  setMinimumHeight(220);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Plot::set_figure(Figure figure) {
  figure_ = std::move(figure);
  drawn_ = {};
  update();
}

void Plot::paintEvent(QPaintEvent*) {
  if (drawn_.size() != size() * devicePixelRatio()) {
    drawn_ = QPixmap(size() * devicePixelRatio());
    drawn_.setDevicePixelRatio(devicePixelRatio());
    drawn_.fill(theme().base);
    const Drawing drawing =
        draw_figure(figure_, width() / kPixelsPerPoint, height() / kPixelsPerPoint,
                    {rgba_of(theme().base), rgba_of(theme().text), rgba_of(theme().hover)});
    QPainter once(&drawn_);
    for (const DrawnShape& shape : drawing.shapes) paint_drawn(once, shape);
    for (const DrawnText& text : drawing.texts) paint_drawn(once, text);
  }
  QPainter(this).drawPixmap(0, 0, drawn_);
}

}  // namespace bonetrack::ui
