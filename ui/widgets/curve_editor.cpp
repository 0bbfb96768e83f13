// What the curve editor shows and how it answers the pointer; curve_painting.cpp draws it.

#include "ui/widgets/curve_editor.h"

#include <QMouseEvent>
#include <QToolTip>

#include "ui/model/results.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

constexpr double kLeftWidth = 150;
constexpr double kScaleWidth = 64;
constexpr double kRulerHeight = 20;
constexpr double kKeyTolerance = 6;
constexpr int kRefreshMs = 60;

}  // namespace

CurveEditor::CurveEditor(Session& session) : session_(&session), document_(&session.document) {
  setObjectName("curves");
  setAccessibleName("Timeline");
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumHeight(130);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  refresh_.setSingleShot(true);
  connect(&refresh_, &QTimer::timeout, this, &CurveEditor::recompute);
  subscriptions_ = {
      document_->observe(kLoaded,
                         [this] {
                           gesture_ = Gesture::kNone;
                           drag_.reset();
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
      })};
}

void CurveEditor::show_difference(bool on) {
  shows_difference_ = on;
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
  // The scale holds still under a key that is being dragged.
  if (!drag_) rescale();
  update();
}

void CurveEditor::rescale() {
  spans_.fill(shows_difference_ ? 0.2 : 2);
  for (int curve = 0; curve < 6; ++curve) {
    const auto [least, greatest] = value_range(values_[curve]);
    middles_[curve] = shows_difference_ ? 0 : (least + greatest) / 2;
    const double reach = std::max(greatest - middles_[curve], middles_[curve] - least);
    if (!hidden_[curve]) spans_[curve / 3] = std::max(spans_[curve / 3], 2.4 * reach);
  }
}

void CurveEditor::show_frames(double first, double count) {
  const double all = std::max(document_->frame_count(), 1);
  count_ = std::clamp(count, std::min(all, 8.0), all);
  first_ = std::clamp(first, 0.0, all - count_);
  update();
}

double CurveEditor::strip_height() const {
  return std::min(14.0, 0.36 * height() / std::max(document_->bone_count(), 1));
}

double CurveEditor::strips_bottom() const {
  return kRulerHeight + document_->bone_count() * strip_height();
}

PlotAxes CurveEditor::axes(int curve) const {
  const int lane = curve / 3;
  const double top = strips_bottom() + 3;
  const double lane_height = (height() - top) / 2;
  return {{kLeftWidth, top + lane * lane_height, width() - kLeftWidth - kScaleWidth, lane_height},
          first_,
          count_,
          middles_[curve],
          spans_[lane]};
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
  return {plot.x(frame - 0.5), kRulerHeight + bone * strip_height(), plot.area.width() / count_,
          strip_height()};
}

int CurveEditor::frame_at(double x) const {
  return std::clamp(qRound(axes(0).frame_at(x)), 0, std::max(document_->frame_count() - 1, 0));
}

int CurveEditor::bone_at(double y) const {
  return y < kRulerHeight || y >= strips_bottom() ? -1
                                                  : static_cast<int>((y - kRulerHeight) / strip_height());
}

std::optional<std::array<int, 2>> CurveEditor::key_at(const QPointF& place) const {
  std::optional<std::array<int, 2>> nearest;
  double least = kKeyTolerance;
  if (shows_difference_ || document_->bone() < 0) return nearest;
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

bool CurveEditor::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const int bone = bone_at(help->y());
  const int frame = frame_at(help->x());
  QString tip =
      "Drag a key up or down for its value, or sideways for its frame.\nDrag around keys to select them. The "
      "wheel zooms.";
  if (help->y() < strips_bottom())
    tip =
        "Green: fits. Amber: fits, less precisely. Red: suspect. Blue: locked.\nGrey: not checked against "
        "the images; use Check Poses (Shift+F5).";
  if (bone >= 0 && document_->track(bone).is_suspect(frame))
    tip = QString("%1, frame %2: %3")
              .arg(qt(document_->source(bone).name), QString::number(frame),
                   qt(document_->track(bone).at(frame).quality.flag));
  if (help->x() < kLeftWidth) tip = "Click a bone to select it, or a curve to hide or show it.";
  QToolTip::showText(help->globalPos(), plain_tip(tip), this);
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

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  if (gesture_ != Gesture::kNone) return;
  start_ = pointer_ = event->position();
  if (event->button() != Qt::LeftButton) {
    if (event->button() == Qt::MiddleButton) gesture_ = Gesture::kPan;
    return;
  }
  document_->set_bone(bone_at(start_.y()));
  if (start_.x() < kLeftWidth) {
    for (int curve = 0; curve < 6; ++curve)
      hidden_[curve] = hidden_[curve] != legend_of(curve).contains(start_);
    recompute();
  } else if (start_.y() < strips_bottom()) {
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
  if (pans) {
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
