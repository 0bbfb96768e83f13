#pragma once

#include <QImage>
#include <QTimer>
#include <QWidget>

#include "ui/model/placement.h"
#include "ui/widgets/gl_thread.h"

namespace bonetrack::ui {

class SceneRenderer;

/// The 3D view. It follows the document at a pace that leaves the processor to the cameras' views.
class SceneView : public QWidget {
 public:
  SceneView(Session& session, Placement& placement);
  ~SceneView() override;

  void set_thumbnails(const std::vector<std::shared_ptr<const Image>>& thumbnails);
  [[nodiscard]] bool is_settled() const { return !is_drawing_ && !next_.isActive(); }
  [[nodiscard]] Camera eye() const;
  /// Looks at the selected bones from near by.
  void frame_bone();
  [[nodiscard]] QSize sizeHint() const override { return {300, 260}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  [[nodiscard]] Orbit orbit() const;
  void set_orbit(const Orbit& orbit);
  void invalidate();
  void draw();
  void deliver(const QImage& image, int spent_ms);

  Session* session_;
  Placement* placement_;
  std::vector<std::shared_ptr<const Image>> thumbnails_;
  QImage image_;
  QString problem_;
  bool is_drawing_ = false;
  bool is_stale_ = false;
  int pause_ms_ = 0;
  QTimer next_;
  QPointF pressed_;
  QPointF last_;
  std::vector<Subscription> subscriptions_;
  std::unique_ptr<SceneRenderer> renderer_;  ///< Only the thread touches it.
  GlThread thread_;
};

}  // namespace bonetrack::ui
