#pragma once

#include <QImage>
#include <QTimer>
#include <QWidget>

#include "ui/model/handles.h"
#include "ui/model/placement.h"
#include "ui/model/viewport.h"

namespace bonetrack::ui {

/// One camera: it shows the picture that it is given, draws the handles over it, and takes the mouse and the
/// arrows.
class CameraView : public QWidget {
 public:
  CameraView(Session& session, Placement& placement, int camera);

  std::function<void()> on_resize;

  /// In the widget's pixels, or with `density` in the screen's.
  [[nodiscard]] Viewport viewport(double density = 1) const;
  /// Empty where the current bone has no handles.
  [[nodiscard]] std::optional<Gizmo> gizmo() const;
  void show_picture(QImage image, const Viewport& drawn_for, const QString& problem);
  [[nodiscard]] int pictures_shown() const { return pictures_shown_; }
  [[nodiscard]] bool is_dragging() const { return drag_.has_value(); }
  /// Takes back a drag of a handle that is under way.
  void abandon_drag();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Drag {
    Qt::MouseButton button = Qt::NoButton;
    QPointF start{};
    CameraLook look{};
    bool has_moved = false;
    std::optional<Grip> grip{};  ///< With it come the rest, as they were at the start.
    Gizmo gizmo{};
    Pose pose{};
    Pose pivot{};
    std::array<int, 2> bone_and_frame{};
    int gesture = 0;
    bool places_first = false;               ///< The bone had no key.
    std::optional<QPointF> waiting_place{};  ///< Where the handle is to go after the pause.
  };

  [[nodiscard]] Camera camera() const { return document_->camera(camera_); }
  [[nodiscard]] std::optional<Grip> grip_at(const QPointF& place) const;
  void change_look(const std::function<void(CameraLook&)>& change);
  /// Takes the handle to the place that is waiting, if one is.
  void drag_handle();
  void click(const QPointF& place, bool toggles);
  void paint_handles(QPainter& painter) const;
  void paint_marks(QPainter& painter) const;
  void paint_captions(QPainter& painter) const;

  Session* session_;
  Document* document_;
  Placement* placement_;
  int camera_;
  QImage image_;
  Viewport drawn_for_;
  QString problem_;
  bool is_picture_new_ = false;
  int pictures_shown_ = 0;
  std::optional<Drag> drag_;
  QTimer pause_;
  std::optional<Grip> hovered_;
  int nudge_gesture_ = 0;
};

/// Text on a dark rounded plate, which can be read over any picture.
void paint_caption(QPainter& painter, const QRect& area, int alignment, const QString& text,
                   const QColor& colour = Qt::white);

}  // namespace bonetrack::ui
