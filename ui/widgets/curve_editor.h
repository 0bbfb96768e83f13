#pragma once

#include <QPixmap>
#include <QTimer>

#include "ui/model/key_edits.h"
#include "ui/model/session.h"
#include "ui/widgets/strip_list.h"

class QScrollBar;

namespace bonetrack::ui {

/// The timeline's picture: a ruler, the bones' strips, and the current bone's six curves with their keys and
/// value axes, in a lane for the position and one for the angles.
class CurveEditor : public QWidget {
 public:
  explicit CurveEditor(Session& session);

  /// Plots the difference from the compared track in place of the poses.
  void show_difference(bool on);
  [[nodiscard]] bool shows_difference() const { return shows_difference_; }
  /// Without curves, the strips have all the room.
  void show_curves(bool on);
  [[nodiscard]] bool shows_curves() const { return shows_curves_; }
  [[nodiscard]] const StripList& strips() const { return strips_; }
  /// What the legend says of a curve in the current frame; empty if it has no value there.
  [[nodiscard]] QString reading_of(int curve) const;
  /// The height and the label of each tick of a curve's value axis.
  [[nodiscard]] std::vector<std::pair<double, QString>> ticks_of(int curve) const;
  [[nodiscard]] const std::array<std::vector<double>, 6>& plotted() const { return values_; }
  [[nodiscard]] QPointF place_of(int curve, int frame) const;
  [[nodiscard]] QRectF strip_of(int bone, int frame) const;
  [[nodiscard]] bool is_settled() const { return !refresh_.isActive(); }
  void abandon_drag();
  [[nodiscard]] QSize sizeHint() const override { return {600, 170}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Gesture : std::uint8_t { kNone, kScrub, kPan, kBand, kKeys, kKeyValues, kKeyTimes };

  [[nodiscard]] double strips_bottom() const;
  [[nodiscard]] PlotAxes axes(int curve) const;
  [[nodiscard]] QRectF legend_of(int curve) const;
  [[nodiscard]] int frame_at(double x) const;
  [[nodiscard]] QString tip_at(const QPointF& place) const;
  /// Of a strip's bones, the first that is suspect under the pointer; -1 if none is.
  [[nodiscard]] int suspect_at(const StripList::Strip& strip, double x) const;
  /// The curve and the frame of the key under the pointer.
  [[nodiscard]] std::optional<std::array<int, 2>> key_at(const QPointF& place) const;
  void recompute();
  /// Shares the height between the strips and the curves.
  void arrange();
  /// Scrolls only when the selection has changed, or has moved to other rows.
  void reveal_selection();
  void rescale();
  /// For any change but that of the playhead.
  void redraw();
  void press_strip(const BoneRow& row, int suspect, bool toggles);
  void show_frames(double first, double count);
  void press_key(int curve, int frame, bool adds);
  void drag_keys(const QPointF& offset);
  void select_band(bool adds);

  void paint_backdrop(QPainter& painter) const;
  void paint_value_axes(QPainter& painter) const;
  void paint_curve(QPainter& painter, int curve) const;
  void paint_legend(QPainter& painter) const;
  void paint_playhead(QPainter& painter) const;

  Session* session_;
  Document* document_;
  std::array<std::vector<double>, 6> values_;
  std::array<std::vector<double>, 6> compared_;
  std::array<ValueScale, 2> scales_{};
  StripList strips_;
  QScrollBar* scroll_;
  std::array<int, 3> revealed_{};  ///< The rows that `reveal_selection` last brought into sight.
  /// All that stays the same while the playhead moves, which takes too long to draw for each frame. Null when
  /// it is out of date.
  QPixmap backdrop_;
  std::array<bool, 6> hidden_{};
  bool has_other_axes_ = false;
  bool shows_difference_ = false;
  bool shows_curves_ = true;
  double first_ = 0;
  double count_ = 1;

  Gesture gesture_ = Gesture::kNone;
  QPointF start_;
  QPointF pointer_;
  std::array<int, 2> pressed_key_{};
  std::optional<KeyDrag> drag_;
  QTimer refresh_;
  std::vector<Subscription> subscriptions_;
};

}  // namespace bonetrack::ui
