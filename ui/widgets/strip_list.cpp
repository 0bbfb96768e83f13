#include "ui/widgets/strip_list.h"

#include <QPainter>

#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

void paint_strip_name(QPainter& painter, const StripList::Strip& strip, const QRectF& line) {
  const ThemeColours& colours = theme();
  if (strip.is_selected) painter.fillRect(line, colours.selected);
  const double left = strip.row.is_member ? 20 : 8;
  const double middle = line.center().y();
  if (strip.row.is_group) {
    const QPolygonF open{{left - 1, middle - 2}, {left + 7, middle - 2}, {left + 3, middle + 3}};
    const QPolygonF folded{{left + 1, middle - 4}, {left + 1, middle + 4}, {left + 6, middle}};
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.faint);
    painter.drawPolygon(strip.row.is_folded ? folded : open);
  } else if (strip.colour.isValid()) {
    painter.fillRect(QRectF(left - 1, middle - 4, 8, 8), strip.colour);
  }
  QFont font = painter.font();
  font.setBold(!strip.colour.isValid());
  painter.setFont(font);
  painter.setPen(strip.is_selected || font.bold() ? colours.text : colours.faint);
  const QRectF place = line.adjusted(left + 12, -2, -2, 2);
  // Long names often differ only in their ends, as "proximal_phalanx_2" and its neighbours do.
  painter.drawText(
      place, Qt::AlignVCenter | Qt::TextSingleLine,
      painter.fontMetrics().elidedText(qt(strip.row.name), Qt::ElideMiddle, qRound(place.width())));
}

void paint_strip_marks(QPainter& painter, const std::vector<PoseMark>& marks, const PlotAxes& axes) {
  using enum PoseMark;
  const ThemeColours& colours = theme();
  const QRectF& band = axes.area;
  painter.fillRect(band, colours.panel);
  const int end =
      std::min(static_cast<int>(std::ceil(axes.first + axes.count)), static_cast<int>(marks.size()));
  // The rarer marks come last and are never thinner than two pixels, so that none is lost in a long trial.
  for (const auto& [mark, colour] : {std::pair(kGood, colours.good),
                                     {kImprecise, colours.caution},
                                     {kUnjudged, colours.disabled},
                                     {kLocked, colours.accent},
                                     {kAccepted, colours.accepted},
                                     {kSuspect, colours.bad}}) {
    const double least_width = mark == kGood || mark == kImprecise ? 1 : 2;
    for (int frame = static_cast<int>(axes.first); frame < end; ++frame) {
      if (marks[frame] != mark) continue;
      const double left = axes.x(frame - 0.5);
      while (frame + 1 < end && marks[frame + 1] == mark) ++frame;
      const QRectF run =
          QRectF(left, band.top(), std::max(axes.x(frame + 0.5) - left, least_width), band.height()) & band;
      painter.fillRect(run, colour);
      // For those who cannot tell the colour from blue.
      if (mark == kAccepted) painter.fillRect(run.adjusted(0, 4, 0, -4), Qt::white);
    }
  }
}

void paint_strip_levels(QPainter& painter, const StripList::Strip& strip, const PlotAxes& axes) {
  const QRectF& band = axes.area;
  for (double x = band.left(); x < band.right() && !strip.levels.empty(); ++x) {
    const int frame =
        std::clamp(qRound(axes.frame_at(x + 0.5)), 0, static_cast<int>(strip.levels.size()) - 1);
    const double height = std::fmax(strip.levels[frame], 0) * band.height();
    painter.fillRect(QRectF(x, band.bottom() - height, 1, height), strip.colour);
  }
  for (const double frame : strip.moments) {
    const QRectF tick = QRectF(axes.x(frame) - 1.5, band.top(), 3, band.height()) & band;
    if (!tick.isEmpty()) painter.fillRect(tick, strip.colour);
  }
}

/// The share of the markers that are seen, each plate's load, and each event.
std::vector<StripList::Strip> capture_strips(const Document& document) {
  std::vector<StripList::Strip> strips;
  const auto add = [&](const std::string& name, const QColor& colour,
                       const std::function<double(int)>& level) {
    strips.push_back({.row = {name}, .colour = colour});
    for (int frame = 0; level && frame < document.frame_count(); ++frame)
      strips.back().levels.push_back(level(frame));
  };
  for (const auto& [name, frames] : document.events()) {
    add(name, theme().text, {});
    strips.back().moments = frames;
  }
  const std::shared_ptr<const MotionCapture>& capture = document.motion_capture();
  if (!capture) return strips;
  for (const ForcePlate& plate : capture->plates) {
    const double greatest = value_range(plate.normal_force.curve.values)[1];
    add(plate.name, QColor(0x56b4e9), [&](int frame) { return plate.normal_force.at(frame) / greatest; });
  }
  const auto share_seen = [&](int frame) {
    const auto is_seen = [&](const Marker& marker) { return !std::isnan(marker.position[0].at(frame)); };
    return static_cast<double>(std::ranges::count_if(capture->markers, is_seen)) /
           static_cast<double>(capture->markers.size());
  };
  if (!capture->markers.empty()) add("Markers seen", QColor(0xc9b46a), share_seen);
  return strips;
}

}  // namespace

void StripList::read(const Document& document) {
  std::vector<std::vector<PoseMark>> marks;
  BoneRow all{"All bones"};
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    marks.push_back(marks_of(document.track(bone), document.frame_count()));
    all.bones.push_back(bone);
  }
  strips_.clear();
  const auto add = [&](const BoneRow& row, const QColor& colour) {
    Strip strip{row, colour, true, std::vector(document.frame_count(), PoseMark::kNone)};
    for (const int bone : row.bones) {
      strip.is_selected = strip.is_selected && document.is_selected(bone);
      std::ranges::transform(strip.marks, marks[bone], strip.marks.begin(),
                             [](PoseMark a, PoseMark b) { return std::max(a, b); });
    }
    strips_.push_back(std::move(strip));
  };
  if (document.bone_count() > kFewBones) add(all, {});
  pinned_ = count();
  for (const BoneRow& row : bone_rows(document)) {
    if ((row.is_member && row.is_folded) ||
        std::ranges::all_of(row.bones, [&](int bone) { return document.is_left_out(bone); }))
      continue;
    add(row, row.is_group ? QColor() : qt(document.colour(row.bones.front())));
  }
  std::ranges::move(capture_strips(document), std::back_inserter(strips_));
}

void StripList::set_window(int rows, int skipped) {
  rows_ = std::min(rows, count());
  skipped_ = std::clamp(skipped, 0, count() - rows_);
}

int StripList::index_of(int bone) const {
  int index = count() - 1;
  while (index > 0 && std::ranges::count(strips_[index].row.bones, bone) == 0) --index;
  return std::max(index, 0);
}

const StripList::Strip* StripList::strip_at(double y) const {
  if (y < 0 || y >= height()) return nullptr;
  const int place = static_cast<int>(y / kRowHeight);
  return &strips_.at(place < pinned_ ? place : place + skipped_);
}

void StripList::paint(QPainter& painter, const PlotAxes& frames) const {
  painter.save();
  for (int y = 0; y < height(); y += kRowHeight) {
    const Strip& strip = *strip_at(y);
    const double top = frames.area.top() + y;
    paint_strip_name(painter, strip, {0, top, frames.area.left(), kRowHeight});
    PlotAxes band = frames;
    band.area = {frames.area.left(), top + 2, frames.area.width(), kRowHeight - 4};
    paint_strip_marks(painter, strip.marks, band);
    paint_strip_levels(painter, strip, band);
  }
  painter.restore();
}

}  // namespace bonetrack::ui
