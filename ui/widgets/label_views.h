// The views of the segmenting dialog. Points are in the CT's LPS coordinates.
#pragma once

#include <QImage>
#include <QWidget>

#include "ui/graphics/slice_picture.h"
#include "ui/model/view_state.h"
#include "ui/widgets/gl_thread.h"

namespace bonetrack::ui {

class SceneRenderer;

/// What the views share.
struct LabelScene {
  const Segmenting* segmenting = nullptr;
  Vec3 cursor{};  ///< Where the three slices meet.
  std::vector<std::string> selected{};
  std::optional<Vec3> first_click{};  ///< Of a tool that takes two.
  bool shows_labels = true;
  std::function<void(const Vec3&)> on_click{};
  std::function<void(const Vec3&)> on_cursor{};
  std::function<void(const Seed&)> on_seed_removed{};
};

class SliceView : public QWidget {
 public:
  SliceView(const LabelScene& scene, SlicePlane plane);

  /// Shows all the bone of the CT.
  void fit();
  void zoom_to_cursor();
  /// Pans if the cursor has gone out of sight.
  void follow_cursor();
  [[nodiscard]] QPointF place_of(const Vec3& point) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] const Scan& ct() const { return scene_->segmenting->segmenter()->ct(); }
  [[nodiscard]] SliceFrame frame() const;
  [[nodiscard]] Vec3 point_at(const QPointF& place) const;
  /// Those in the slice, or next to it.
  [[nodiscard]] std::vector<Seed> shown_seeds() const;
  void step(int slices);

  const LabelScene* scene_;
  SlicePlane plane_;
  std::optional<SliceAxes> axes_;  ///< Unset until there is a CT.
  Vec3 middle_;                    ///< In voxel coordinates, as `extent_` is.
  Vec3 extent_;
  double zoom_ = 1;
  int wheel_angle_ = 0;
  QPointF pressed_;
  QPointF last_;
};

class SolidsView : public QWidget {
 public:
  explicit SolidsView(const LabelScene& scene);
  ~SolidsView() override;

  void fit();
  void redraw();
  [[nodiscard]] bool is_settled() const { return !is_drawing_; }
  [[nodiscard]] QPointF place_of(const Vec3& point) const;

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { redraw(); }
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  const LabelScene* scene_;
  Orbit orbit_;
  QImage image_;
  bool is_drawing_ = false;
  bool is_stale_ = false;
  bool has_failed_ = false;
  QPointF pressed_;
  QPointF last_;
  std::unique_ptr<SceneRenderer> renderer_;  ///< Only the thread touches it.
  GlThread thread_;
};

}  // namespace bonetrack::ui
