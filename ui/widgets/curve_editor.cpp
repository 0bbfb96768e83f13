// What the curve editor shows and how it answers the pointer; curve_painting.cpp draws it.

#include "ui/widgets/curve_editor.h"

#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

#include "ui/model/results.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

constexpr double kLeftWidth = 164;
constexpr double kScaleWidth = 138;
constexpr int kRulerHeight = 20;
constexpr int kLeastCurvesHeight = 88;
/// The timeline keeps room for this many strips, and gives them up to this share of any more.
constexpr int kLeastStrips = 7;
constexpr double kStripsShare = 0.6;
constexpr double kTickSpacing = 20;
constexpr double kKeyTolerance = 6;
constexpr int kRefreshMs = 60;

}  // namespace

CurveEditor::CurveEditor(Session& session)
    : session_(&session), document_(&session.document), scroll_(new QScrollBar(this)) {
  setObjectName("curves");
  setAccessibleName("Timeline");
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  scroll_->setObjectName("strips_scroll");
  connect(scroll_, &QScrollBar::valueChanged, this, &CurveEditor::arrange);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  refresh_.setSingleShot(true);
  connect(&refresh_, &QTimer::timeout, this, &CurveEditor::recompute);
  subscriptions_ = {
      document_->observe(kLoaded,
                         [this] {
                           gesture_ = Gesture::kNone;
                           drag_.reset();
                           revealed_ = {};
                           show_frames(0, document_->frame_count());
                           recompute();
                         }),
      document_->observe(kPoses | kSetup | kSelection,
                         [this] {
                           if (!refresh_.isActive())
                             refresh_.start(document_->is_tracking() ? 4 * kRefreshMs : kRefreshMs);
                         }),
      document_->observe(kFrame, [this] {
        const int frame = document_->frame();
        show_frames(frame < first_ || frame + 1 > first_ + count_ ? frame - count_ / 2 : first_, count_);
        update();
      })};
}

void CurveEditor::show_difference(bool on) {
  shows_difference_ = on;
  shows_curves_ = shows_curves_ || on;
  recompute();
}

void CurveEditor::show_curves(bool on) {
  shows_curves_ = on;
  revealed_ = {};
  recompute();
}

void CurveEditor::recompute() {
  values_ = compared_ = {};
  const int bone = document_->bone();
  const Track* other = compared_track(*document_, bone);
  if (shows_difference_ && other != nullptr) {
    Curves curves =
        difference_curves(*other, document_->track(bone).poses(), document_->trial().bones[bone].centre);
    for (int curve = 0; curve < 6; ++curve) values_[curve] = std::move(curves[curve].values);
  } else if (bone >= 0) {
    const PoseCurves curves = curves_of(document_->track(bone).poses(), document_->pivot(bone).translation);
    has_other_axes_ = curves.has_other_axes();
    for (std::size_t frame = 0; frame < curves.values.size(); ++frame) {
      const SixNumbers& six = curves.values[frame];
      const bool is_compared = other != nullptr && frame < other->size() && (*other)[frame];
      const SixNumbers beside = is_compared ? curves.numbers_near(*(*other)[frame], six) : six;
      for (int curve = 0; curve < 6; ++curve) {
        values_[curve].push_back(six[curve]);
        compared_[curve].push_back(is_compared ? beside[curve] : kNoValue);
      }
    }
  }
  strips_.read(*document_);
  setMinimumHeight(kRulerHeight + kLeastCurvesHeight +
                   StripList::kRowHeight * std::clamp(strips_.count(), 2, kLeastStrips));
  arrange();
  reveal_selection();
}

void CurveEditor::reveal_selection() {
  const int current = strips_.index_of(document_->bone());
  // Where not all fit, the later of these counts.
  std::array rows{current, current, current};
  for (const int bone : document_->selected_bones())
    rows = {std::max(rows[0], strips_.index_of(bone)), std::min(rows[1], strips_.index_of(bone)), current};
  if (std::exchange(revealed_, rows) == rows) return;
  for (const int row : rows) {
    const int place = row - strips_.pinned();
    scroll_->setValue(std::clamp(scroll_->value(), place + 1 - scroll_->pageStep(), place));
  }
}

void CurveEditor::arrange() {
  const int room = (std::max(height(), minimumHeight()) - kRulerHeight) / StripList::kRowHeight;
  const int rows = std::min(
      strips_.count(), shows_curves_ ? std::max(kLeastStrips, static_cast<int>(kStripsShare * room)) : room);
  const QSignalBlocker quiet(scroll_);
  scroll_->setRange(0, strips_.count() - rows);
  scroll_->setPageStep(std::max(rows - strips_.pinned(), 1));
  strips_.set_window(rows, scroll_->value());
  const int top = strips_.pinned() * StripList::kRowHeight;
  scroll_->setGeometry(qRound(width() - kScaleWidth) + 2, kRulerHeight + top, scroll_->sizeHint().width(),
                       strips_.height() - top);
  scroll_->setVisible(scroll_->maximum() > 0);
  // The scale holds still under a key that is being dragged.
  if (!drag_) rescale();
  redraw();
}

void CurveEditor::redraw() {
  backdrop_ = {};
  update();
}

void CurveEditor::rescale() {
  const int ticks = std::max(static_cast<int>((axes(0).area.height() / kTickSpacing - 1) / 2), 1);
  for (int lane = 0; lane < 2; ++lane) {
    std::array<std::array<double, 2>, 3> ranges{};
    for (int curve = 0; curve < 3; ++curve) {
      if (hidden_[3 * lane + curve]) continue;
      const auto [least, greatest] = ranges[curve] = value_range(values_[3 * lane + curve]);
      if (shows_difference_) ranges[curve] = {std::min(least, -greatest), std::max(greatest, -least)};
    }
    scales_[lane] = value_scale(ranges, ticks, shows_difference_ ? 0.2 : 2);
  }
}

void CurveEditor::show_frames(double first, double count) {
  const double all = std::max(document_->frame_count(), 1);
  const std::pair before(first_, count_);
  count_ = std::clamp(count, std::min(all, 8.0), all);
  first_ = std::clamp(first, 0.0, all - count_);
  if (before != std::pair(first_, count_)) redraw();
}

double CurveEditor::strips_bottom() const {
  return kRulerHeight + strips_.height();
}

PlotAxes CurveEditor::axes(int curve) const {
  const int lane = curve / 3;
  const double top = strips_bottom() + 3;
  const double lane_height = (height() - top) / 2;
  return {{kLeftWidth, top + lane * lane_height, width() - kLeftWidth - kScaleWidth, lane_height},
          first_,
          count_,
          scales_[lane].middles[curve % 3],
          scales_[lane].span()};
}

QRectF CurveEditor::legend_of(int curve) const {
  const QRectF lane = axes(curve).area;
  const double line = std::min(lane.height() / 3, 18.0);
  return {8, lane.center().y() + (curve % 3 - 1.5) * line, kLeftWidth - 18, line};
}

QPointF CurveEditor::place_of(int curve, int frame) const {
  const PlotAxes plot = axes(curve);
  return {plot.x(frame), frame < std::ssize(values_[curve]) ? plot.y(values_[curve][frame]) : -1e6};
}

QRectF CurveEditor::strip_of(int bone, int frame) const {
  const PlotAxes plot = axes(0);
  return {plot.x(frame - 0.5), 1.0 * kRulerHeight + strips_.top_of(strips_.index_of(bone)),
          plot.area.width() / count_, StripList::kRowHeight};
}

int CurveEditor::frame_at(double x) const {
  return std::clamp(qRound(axes(0).frame_at(x)), 0, std::max(document_->frame_count() - 1, 0));
}

int CurveEditor::suspect_at(const StripList::Strip& strip, double x) const {
  const auto found = std::ranges::find_if(strip.row.bones, [&](int bone) {
    return bone < document_->bone_count() && document_->track(bone).is_suspect(frame_at(x));
  });
  return found == strip.row.bones.end() ? -1 : *found;
}

std::optional<std::array<int, 2>> CurveEditor::key_at(const QPointF& place) const {
  std::optional<std::array<int, 2>> nearest;
  double least = kKeyTolerance;
  if (shows_difference_ || !shows_curves_ || document_->bone() < 0) return nearest;
  for (int frame = frame_at(place.x() - kKeyTolerance); frame <= frame_at(place.x() + kKeyTolerance);
       ++frame) {
    for (int curve = 0; curve < 6 && document_->track(document_->bone()).has_key(frame); ++curve) {
      const double distance = QLineF(place, place_of(curve, frame)).length();
      if (hidden_[curve] || distance > least) continue;
      least = distance;
      nearest = {curve, frame};
    }
  }
  return nearest;
}

QString CurveEditor::tip_at(const QPointF& place) const {
  const StripList::Strip* strip = strips_.strip_at(place.y() - kRulerHeight);
  if (strip != nullptr && strip->row.bones.empty())
    return qt(strip->row.name) +
           (strip->levels.empty() ? "\nAnalyse > Events changes it." : "\nOf the trial's C3D.");
  if (place.x() < kLeftWidth)
    return strip == nullptr
               ? "Click a curve to hide or show it."
               : qt(strip->row.name) + "\nClick to select it, or with Ctrl to add it. The wheel scrolls.";
  if (place.y() >= strips_bottom())
    return "Drag a key up or down for its value, or sideways for its frame.\nDrag around keys to select "
           "them. The "
           "wheel zooms.";
  const int bone = strip == nullptr ? -1 : suspect_at(*strip, place.x());
  if (bone < 0)
    return "Green: fits. Amber: fits, less precisely. Red: suspect. Violet: accepted. Blue: locked.\nGrey: "
           "not checked "
           "against the images; use Check Poses (Shift+F5).";
  const int frame = frame_at(place.x());
  return QString("%1, frame %2: %3")
      .arg(qt(document_->source(bone).name), QString::number(frame),
           qt(document_->track(bone).at(frame).quality.flag));
}

bool CurveEditor::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange) arrange();
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plain_tip(tip_at(help->pos())), this);
  return true;
}

void CurveEditor::press_key(int curve, int frame, bool adds) {
  std::set<int> selected = document_->selected_keys();
  if (adds) {
    if (!selected.insert(frame).second) selected.erase(frame);
  } else {
    if (!selected.contains(frame)) selected = {frame};
    gesture_ = Gesture::kKeys;
    pressed_key_ = {curve, frame};
  }
  document_->select_keys(selected);
}

void CurveEditor::press_strip(const BoneRow& row, int suspect, bool toggles) {
  if (row.is_group && start_.x() < StripList::kArrowWidth) {
    fold_group(*document_, row.name, !row.is_folded);
  } else if (toggles) {
    toggle_selected(*document_, row.bones);
  } else if (start_.x() < kLeftWidth || row.bones.size() == 1) {
    document_->select_bones(row.bones);
  } else {
    document_->set_bone(suspect);
  }
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  if (gesture_ != Gesture::kNone) return;
  start_ = pointer_ = event->position();
  if (event->button() != Qt::LeftButton) {
    if (event->button() == Qt::MiddleButton) gesture_ = Gesture::kPan;
    return;
  }
  if (const StripList::Strip* strip = strips_.strip_at(start_.y() - kRulerHeight))
    press_strip(BoneRow(strip->row), suspect_at(*strip, start_.x()),
                event->modifiers().testFlag(Qt::ControlModifier));
  if (start_.x() < kLeftWidth) {
    for (int curve = 0; curve < 6; ++curve)
      hidden_[curve] = hidden_[curve] != (shows_curves_ && legend_of(curve).contains(start_));
    recompute();
  } else if (start_.y() < strips_bottom() || !shows_curves_) {
    gesture_ = Gesture::kScrub;
    document_->set_frame(frame_at(start_.x()));
  } else if (const auto key = key_at(start_)) {
    press_key((*key)[0], (*key)[1], event->modifiers() != Qt::NoModifier);
  } else {
    gesture_ = Gesture::kBand;
  }
}

void CurveEditor::drag_keys(const QPointF& offset) {
  if (gesture_ == Gesture::kKeys) {
    if (offset.manhattanLength() < kKeyTolerance) return;
    gesture_ = std::abs(offset.x()) > std::abs(offset.y()) ? Gesture::kKeyTimes : Gesture::kKeyValues;
    if (gesture_ == Gesture::kKeyValues) document_->set_frame(pressed_key_[1]);
    drag_.emplace(*document_);
  }
  const PlotAxes plot = axes(pressed_key_[0]);
  if (gesture_ == Gesture::kKeyTimes) {
    drag_->move_by_frames(qRound(offset.x() * count_ / plot.area.width()));
  } else {
    drag_->change_value(pressed_key_[0], -offset.y() * plot.span / plot.area.height());
  }
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
  const QPointF step = event->position() - std::exchange(pointer_, event->position());
  if (gesture_ == Gesture::kScrub) document_->set_frame(frame_at(pointer_.x()));
  if (gesture_ == Gesture::kPan) show_frames(first_ - step.x() * count_ / axes(0).area.width(), count_);
  if (gesture_ == Gesture::kBand) update();
  if (gesture_ >= Gesture::kKeys && !session_->attempt([this] { drag_keys(pointer_ - start_); }))
    gesture_ = Gesture::kNone;
}

void CurveEditor::select_band(bool adds) {
  std::set<int> selected = adds ? document_->selected_keys() : std::set<int>();
  const QRectF band = QRectF(start_, pointer_).normalized();
  if (band.width() + band.height() < kKeyTolerance) document_->set_frame(frame_at(pointer_.x()));
  for (int frame = frame_at(band.left()); frame <= frame_at(band.right()); ++frame) {
    for (int curve = 0; curve < 6; ++curve) {
      if (!hidden_[curve] && band.contains(place_of(curve, frame))) selected.insert(frame);
    }
  }
  document_->select_keys(selected);
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* event) {
  if (gesture_ == Gesture::kBand) select_band(event->modifiers() != Qt::NoModifier);
  if (gesture_ == Gesture::kKeys) document_->set_frame(pressed_key_[1]);
  gesture_ = Gesture::kNone;
  drag_.reset();
  recompute();
}

void CurveEditor::abandon_drag() {
  gesture_ = Gesture::kNone;
  if (drag_) std::exchange(drag_, std::nullopt)->abandon();
}

void CurveEditor::wheelEvent(QWheelEvent* event) {
  const QPointF notches = QPointF(event->angleDelta()) / 120;
  const bool pans =
      event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y());
  const double pivot = axes(0).frame_at(event->position().x()) + 0.5;
  const double share = (pivot - first_) / count_;
  if (event->position().x() < kLeftWidth || event->position().x() > width() - kScaleWidth) {
    scroll_->setValue(scroll_->value() - qRound(3 * notches.y()));
  } else if (pans) {
    show_frames(first_ - (notches.x() + notches.y()) * count_ / 8, count_);
  } else {
    show_frames(first_, count_ * std::pow(1.25, -notches.y()));
    show_frames(pivot - share * count_, count_);
  }
}

void CurveEditor::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
    document_->set_frame(document_->frame() + (event->key() == Qt::Key_Left ? -1 : 1));
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace bonetrack::ui
