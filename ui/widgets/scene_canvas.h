#pragma once

#include <QImage>
#include <QTimer>
#include <QWidget>

#include "ui/graphics/scene_renderer.h"
#include "ui/model/session.h"
#include "ui/widgets/gl_thread.h"

namespace bonetrack::ui {

/// A 3D view of the document that the pointer orbits. It follows at a pace that leaves the processor to the
/// rest.
class SceneCanvas : public QWidget {
 public:
  explicit SceneCanvas(Session& session);
  ~SceneCanvas() override;

  [[nodiscard]] bool is_settled() const { return !is_drawing_ && !next_.isActive(); }
  [[nodiscard]] Camera eye() const;
  /// Those of the picture that is shown.
  [[nodiscard]] const SceneMarks& marks() const { return marks_; }
  void invalidate();

 protected:
  /// Adds to requests that hold the document's shown bones and its marks.
  virtual void complete(SceneRequest& scene, MarkRequest& marks) const = 0;
  [[nodiscard]] virtual Orbit orbit() const = 0;
  virtual void set_orbit(const Orbit& orbit) = 0;
  virtual void click(const Ray& ray, Qt::KeyboardModifiers keys) = 0;

  [[nodiscard]] Document& document() const { return session_->document; }

  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct Studio;

  void draw();

  Session* session_;
  QImage image_;
  SceneMarks marks_;
  Orbit drawn_orbit_;
  QString problem_;
  bool is_drawing_ = false;
  bool is_stale_ = false;
  int pause_ms_ = 0;
  QTimer next_;
  QPointF pressed_;
  QPointF last_;
  std::vector<Subscription> subscriptions_;
  std::unique_ptr<Studio> studio_;  ///< Only the thread touches it.
  GlThread thread_;
};

}  // namespace bonetrack::ui
