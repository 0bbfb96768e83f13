#pragma once

#include <QTimer>

#include "ui/model/key_edits.h"
#include "ui/model/session.h"
#include "ui/widgets/plot.h"

namespace bonetrack::ui {

/// The timeline's picture: a ruler, a strip of confidence for each bone, and the current bone's six curves
/// with their keys. Each curve is centred on its own range, and the three of a lane share a scale.
class CurveEditor : public QWidget {
 public:
  explicit CurveEditor(Session& session);

  /// Plots the difference from the compared track in place of the poses.
  void show_difference(bool on);
  [[nodiscard]] bool shows_difference() const { return shows_difference_; }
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

  [[nodiscard]] double strip_height() const;
  [[nodiscard]] double strips_bottom() const;
  [[nodiscard]] PlotAxes axes(int curve) const;
  [[nodiscard]] QRectF legend_of(int curve) const;
  [[nodiscard]] int frame_at(double x) const;
  /// -1 outside the strips.
  [[nodiscard]] int bone_at(double y) const;
  /// The curve and the frame of the key under the pointer.
  [[nodiscard]] std::optional<std::array<int, 2>> key_at(const QPointF& place) const;
  void recompute();
  void rescale();
  void show_frames(double first, double count);
  void press_key(int curve, int frame, bool adds);
  void drag_keys(const QPointF& offset);
  void select_band(bool adds);

  void paint_strip(QPainter& painter, int bone) const;
  void paint_curve(QPainter& painter, int curve) const;
  void paint_legend(QPainter& painter) const;
  void paint_playhead(QPainter& painter) const;

  Session* session_;
  Document* document_;
  std::array<std::vector<double>, 6> values_;
  std::array<std::vector<double>, 6> compared_;
  std::array<double, 6> middles_{};
  std::array<double, 2> spans_{1, 1};
  std::array<bool, 6> hidden_{};
  bool has_other_axes_ = false;
  bool shows_difference_ = false;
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
