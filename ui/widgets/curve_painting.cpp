#include <QPainter>

#include "ui/widgets/curve_editor.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

/// Keys that would be closer together than this many pixels are drawn only when they are selected.
constexpr double kLeastKeySpacing = 5;

constexpr double kAxisWidth = 44;

QFont timeline_font(QFont font, int pixels = 11) {
  font.setPixelSize(pixels);
  return font;
}

}  // namespace

QString CurveEditor::reading_of(int curve) const {
  const int frame = document_->frame();
  if (frame >= std::ssize(values_[curve]) || std::isnan(values_[curve][frame])) return {};
  SixNumbers six{};
  for (int index = 0; index < 6; ++index) six[index] = values_[index][frame];
  // The curves run on past 180 degrees, and the numbers are those of the Bones panel.
  if (!shows_difference_) six = six_from_pose(pose_from_six(six));
  return QString::number(six[curve], 'f', 2) + (curve < 3 ? " mm" : "°");
}

std::vector<std::pair<double, QString>> CurveEditor::ticks_of(int curve) const {
  const ValueScale& scale = scales_[curve / 3];
  const PlotAxes plot = axes(curve);
  std::vector<std::pair<double, QString>> ticks;
  for (int tick = -scale.ticks; tick <= scale.ticks; ++tick) {
    const double value = plot.middle + tick * scale.step;
    const double shown = curve < 3 ? value : std::remainder(value, 360);
    ticks.emplace_back(plot.y(value),
                       QString::number(std::abs(shown) < 1e-9 ? 0 : shown, 'f', scale.decimals));
  }
  return ticks;
}

void CurveEditor::paint_value_axes(QPainter& painter) const {
  const ThemeColours& colours = theme();
  for (int curve = 0; curve < 6; ++curve) {
    const QRectF lane = axes(curve).area;
    if (curve % 3 == 0) painter.fillRect(QRectF(0, std::round(lane.top()), width(), 1), colours.border);
    if (values_[curve].empty() || hidden_[curve]) continue;
    painter.setPen(axis_colour(curve));
    for (const auto& [y, text] : ticks_of(curve)) {
      painter.fillRect(QRectF(lane.left(), std::round(y), lane.width() + 4, 1), colours.panel);
      painter.drawText(QRectF(lane.right() + curve % 3 * kAxisWidth, y - 8, kAxisWidth, 16),
                       Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, text);
    }
  }
}

void CurveEditor::paint_curve(QPainter& painter, int curve) const {
  const PlotAxes plot = axes(curve);
  painter.setClipRect(plot.area);
  const QColor colour = axis_colour(curve);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(colour, 0, Qt::DotLine));
  paint_series(painter, plot, compared_[curve]);
  painter.setPen(QPen(colour, 1.3));
  paint_series(painter, plot, values_[curve]);
  if (shows_difference_) return;
  const BoneTrack& track = document_->track(document_->bone());
  const QColor bright = theme().text;
  double last_x = -1e9;
  for (int frame = static_cast<int>(first_); frame < first_ + count_; ++frame) {
    const bool is_selected = document_->selected_keys().contains(frame);
    const bool is_alone = !track.has_key(frame - 1) || !track.has_key(frame + 1);
    if (!track.has_key(frame) || (!is_selected && !is_alone && plot.area.width() < kLeastKeySpacing * count_))
      continue;
    const QPointF place = place_of(curve, frame);
    if (place.x() - last_x < 1) continue;
    last_x = place.x();
    const double radius = is_selected ? 3 : 2;
    painter.fillRect(QRectF(place.x() - radius, place.y() - radius, 2 * radius, 2 * radius),
                     is_selected ? bright : colour);
  }
}

void CurveEditor::paint_legend(QPainter& painter) const {
  const ThemeColours& colours = theme();
  constexpr std::array kNames{"X", "Y", "Z", "Yaw", "Pitch", "Roll"};
  constexpr std::array kDifferenceNames{"ΔX", "ΔY", "ΔZ", "About X", "About Y", "About Z"};
  for (int curve = 0; curve < 6; ++curve) {
    painter.setPen(hidden_[curve] ? colours.disabled : axis_colour(curve));
    const QString name = shows_difference_
                             ? kDifferenceNames[curve]
                             : QString(kNames[curve]) + (curve >= 3 && has_other_axes_ ? "′" : "");
    painter.drawText(legend_of(curve), Qt::AlignVCenter, name);
    painter.setPen(colours.faint);
    painter.drawText(legend_of(curve), Qt::AlignVCenter | Qt::AlignRight, reading_of(curve));
  }
}

void CurveEditor::paint_playhead(QPainter& painter) const {
  const PlotAxes plot = axes(0);
  const double x = std::floor(plot.x(document_->frame()));
  if (x < plot.area.left() || x > plot.area.right()) return;
  const QString text = QString::number(document_->frame());
  const double half = painter.fontMetrics().horizontalAdvance(text) / 2.0 + 6;
  const QRectF plate(x + 0.5 - half, 2, 2 * half, 16);
  painter.fillRect(QRectF(x, 2, 1, height()), theme().text);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().accent);
  painter.drawRoundedRect(plate, 4, 4);
  painter.setPen(Qt::white);
  painter.drawText(plate, Qt::AlignCenter, text);
}

void CurveEditor::paint_backdrop(QPainter& painter) const {
  PlotAxes all = axes(0);
  all.area.setTop(strips_bottom() - strips_.height());
  all.area.setBottom(height());
  painter.setFont(timeline_font(font()));
  paint_frame_ticks(painter, all, {all.area.left(), 0, all.area.width(), all.area.top()});
  strips_.paint(painter, all);
  if (!shows_curves_) return;
  painter.setFont(timeline_font(font(), 10));
  paint_value_axes(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int curve = 0; curve < 6; ++curve) {
    if (!hidden_[curve] && !values_[curve].empty() && document_->bone() >= 0) paint_curve(painter, curve);
  }
}

void CurveEditor::paintEvent(QPaintEvent*) {
  const ThemeColours& colours = theme();
  if (backdrop_.size() != size() * devicePixelRatio()) {
    backdrop_ = QPixmap(size() * devicePixelRatio());
    backdrop_.setDevicePixelRatio(devicePixelRatio());
    backdrop_.fill(colours.base);
    QPainter once(&backdrop_);
    paint_backdrop(once);
  }
  QPainter painter(this);
  painter.drawPixmap(0, 0, backdrop_);
  painter.setFont(timeline_font(font()));
  painter.setRenderHint(QPainter::Antialiasing);
  if (shows_curves_) paint_legend(painter);
  paint_playhead(painter);
  if (gesture_ != Gesture::kBand) return;
  QColor tint = colours.accent;
  tint.setAlpha(60);
  painter.fillRect(QRectF(start_, pointer_).normalized(), tint);
}

}  // namespace bonetrack::ui
