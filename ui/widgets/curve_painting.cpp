#include <QPainter>

#include "ui/widgets/curve_editor.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

/// Keys that would be closer together than this many pixels are drawn only when they are selected.
constexpr double kLeastKeySpacing = 5;

/// Invalid for a frame that has nothing.
QColor quality_colour(const BoneTrack& track, int frame, const ThemeColours& colours) {
  if (track.is_suspect(frame)) return colours.bad;
  if (!track.has_key(frame)) return {};
  if (track.is_locked(frame)) return colours.accent;
  const PoseQuality quality = track.at(frame).quality;
  if (!quality.uncertainty) return colours.disabled;
  const PoseError harmless = quality.harmless_error();
  return quality.uncertainty->within(harmless.mm, harmless.degrees) ? colours.good : colours.caution;
}

}  // namespace

void CurveEditor::paint_strip(QPainter& painter, int bone) const {
  const ThemeColours& colours = theme();
  const BoneTrack& track = document_->track(bone);
  const QRectF area = axes(0).area;
  const double gap = strip_height() > 6 ? 2 : 0;
  const QRectF strip = strip_of(bone, 0).adjusted(0, gap, 0, -gap);
  painter.fillRect(QRectF(area.left(), strip.top(), area.width(), strip.height()), colours.panel);
  const int end = std::min(static_cast<int>(std::ceil(first_ + count_)), document_->frame_count());
  // Suspect frames come last and are never thinner than two pixels, so that none is lost in a long trial.
  for (const bool suspects : {false, true}) {
    for (int frame = static_cast<int>(first_), next = 0; frame < end; frame = next) {
      const QColor colour = quality_colour(track, frame, colours);
      for (next = frame + 1; next < end && quality_colour(track, next, colours) == colour;) ++next;
      if (!colour.isValid() || (colour == colours.bad) != suspects) continue;
      const double left = strip_of(bone, frame).left();
      painter.fillRect(
          QRectF(left, strip.top(), std::max(strip_of(bone, next).left() - left, 2.0), strip.height()),
          colour);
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
  for (int bone = 0; bone < document_->bone_count() && strip_height() >= 8; ++bone) {
    const QRectF line(8, strip_of(bone, 0).top(), legend_of(0).width(), strip_height());
    painter.fillRect(QRectF(line.left(), line.center().y() - 3, 6, 6), qt(document_->colour(bone)));
    painter.setPen(bone == document_->bone() ? colours.text : colours.faint);
    painter.drawText(line.adjusted(12, -4, 0, 4), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(qt(document_->source(bone).name), Qt::ElideRight,
                                                      qRound(line.width()) - 12));
  }
  constexpr std::array kNames{"X", "Y", "Z", "Yaw", "Pitch", "Roll"};
  constexpr std::array kDifferenceNames{"ΔX", "ΔY", "ΔZ", "About X", "About Y", "About Z"};
  for (int curve = 0; curve < 6; ++curve) {
    painter.setPen(hidden_[curve] ? colours.disabled : axis_colour(curve));
    const QString name = shows_difference_
                             ? kDifferenceNames[curve]
                             : QString(kNames[curve]) + (curve >= 3 && has_other_axes_ ? "′" : "");
    painter.drawText(legend_of(curve), Qt::AlignVCenter, name);
    const int frame = document_->frame();
    if (frame >= std::ssize(values_[curve]) || std::isnan(values_[curve][frame])) continue;
    painter.setPen(colours.faint);
    painter.drawText(legend_of(curve), Qt::AlignVCenter | Qt::AlignRight,
                     QString::number(values_[curve][frame], 'f', 2) + (curve < 3 ? " mm" : "°"));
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

void CurveEditor::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  const ThemeColours& colours = theme();
  painter.fillRect(rect(), colours.base);
  QFont small = font();
  small.setPixelSize(11);
  painter.setFont(small);
  PlotAxes both = axes(0);
  both.area.setBottom(height());
  paint_frame_ticks(painter, both, {both.area.left(), 0, both.area.width(), strip_of(0, 0).top()});
  for (const int curve : {0, 3}) {
    const QRectF lane = axes(curve).area;
    painter.fillRect(QRectF(0, std::round(lane.top()), width(), 1), colours.border);
    if (shows_difference_)
      painter.fillRect(QRectF(lane.left(), std::round(lane.center().y()), lane.width(), 1), colours.border);
    if (values_[curve].empty()) continue;
    painter.drawText(
        QRectF(lane.right(), lane.top() + 1, width() - lane.right() - 4, lane.height()),
        Qt::AlignRight | Qt::AlignTop,
        QString("± %1%2").arg(QString::number(spans_[curve / 3] / 2, 'g', 3), curve == 0 ? " mm" : "°"));
  }
  paint_legend(painter);
  painter.setClipRect(QRectF(both.area.left(), 0, both.area.width(), height()));
  for (int bone = 0; bone < document_->bone_count(); ++bone) paint_strip(painter, bone);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int curve = 0; curve < 6; ++curve) {
    if (!hidden_[curve] && !values_[curve].empty() && document_->bone() >= 0) paint_curve(painter, curve);
  }
  painter.setClipping(false);
  paint_playhead(painter);
  if (gesture_ != Gesture::kBand) return;
  QColor tint = colours.accent;
  tint.setAlpha(60);
  painter.fillRect(QRectF(start_, pointer_).normalized(), tint);
}

}  // namespace bonetrack::ui
