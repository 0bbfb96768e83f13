#include "ui/widgets/scene_canvas.h"

#include <QElapsedTimer>
#include <QMouseEvent>
#include <QPainter>
#include <utility>

#include "libtracker/figure/colours.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {
namespace {

void paint_outlined(QPainter& painter, const QPointF& place, const QString& text, const QColor& colour) {
  painter.setPen(Qt::black);
  for (const QPointF offset : {QPointF(1, 1), QPointF(-1, -1), QPointF(1, -1), QPointF(-1, 1)})
    painter.drawText(place + offset, text);
  painter.setPen(colour);
  painter.drawText(place, text);
}

/// Over the bones, since an origin mostly lies within one. They have one length on the screen at any zoom.
void paint_anatomical_axes(QPainter& painter, const Camera& eye, const Pose& world_from_anatomy) {
  const Vec3& origin = world_from_anatomy.translation;
  if (depth_of(eye, origin) < 1) return;
  const double length_mm = std::clamp(0.16 * eye.height, 28.0, 80.0) * pixel_size_at(eye, origin);
  const QPointF start = qt(project(eye, origin));
  for (int axis = 0; axis < 3; ++axis) {
    const QPointF end = qt(project(eye, origin + length_mm * world_from_anatomy.rotation.column(axis)));
    for (const QPen& pen : {QPen(Qt::black, 4, Qt::SolidLine, Qt::RoundCap),
                            QPen(axis_colour(axis), 2, Qt::SolidLine, Qt::RoundCap)}) {
      painter.setPen(pen);
      painter.drawLine(start, end);
    }
    paint_outlined(painter, end + 0.14 * (end - start) + QPointF(-3, 4), QChar("xyz"[axis]),
                   axis_colour(axis).lighter(130));
  }
}

void paint_colour_scale(QPainter& painter, const QRect& area, double greatest_mm) {
  constexpr int kLength = 90;
  const QPoint corner(area.left() + 38, area.bottom() - 16);
  for (int step = 0; step < kLength; ++step)
    painter.fillRect(corner.x() + step, corner.y(), 1, 8,
                     qt(distance_colour(greatest_mm * step / (kLength - 1), greatest_mm)));
  painter.fillRect(corner.x() - 28, corner.y(), 18, 8, qt(kOverlapColour));
  painter.setPen(theme().text);
  painter.drawText(corner + QPoint(-28, -4), "< 0");
  painter.drawText(corner + QPoint(0, -4), "0");
  painter.drawText(corner + QPoint(kLength - 8, -4), QString("%1 mm").arg(greatest_mm));
}

void paint_marks(QPainter& painter, const QRect& area, const Camera& eye, const SceneMarks& marks) {
  for (const Pose& axes : marks.axes) paint_anatomical_axes(painter, eye, axes);
  for (const auto& [place, name, is_current] : marks.pins) {
    if (depth_of(eye, place) < 1) continue;
    const QColor colour = is_current ? Qt::yellow : Qt::white;
    const double radius = name.empty() ? 2 : 4;
    painter.setPen(QPen(Qt::black, 1));
    painter.setBrush(colour);
    painter.drawEllipse(qt(project(eye, place)), radius, radius);
    paint_outlined(painter, qt(project(eye, place)) + QPointF(7, -5), qt(name), colour);
  }
  if (marks.map) paint_colour_scale(painter, area, marks.map->greatest_mm);
  if (!marks.caption.empty())
    paint_caption(painter, area, Qt::AlignHCenter | Qt::AlignTop, qt(marks.caption), theme().bad);
}

/// Such a bone is drawn where its nearest keys put it, which no image bears out here.
std::string missing_poses_text(const SceneRequest& scene, const MarkRequest& marks) {
  std::vector<std::string> names;
  for (const auto& shown : scene.bones) {
    const BoneTrack& track = marks.track.bone(shown.bone);
    if (track.has_keys() && !track.has_key(marks.frame)) names.push_back(marks.bones[shown.bone].name);
  }
  if (names.empty()) return {};
  return "No pose in this frame: " +
         (names.size() == 1 ? names.front() : std::to_string(names.size()) + " bones");
}

}  // namespace

struct SceneCanvas::Studio {
  SceneRenderer renderer;
  MarkMaker maker;

  /// If they cannot be made, their caption says why.
  SceneMarks marks_for(const SceneRequest& scene, const MarkRequest& wanted) {
    SceneMarks marks;
    const std::string failure = failure_of([&] { marks = maker.make(wanted); });
    if (marks.caption.empty()) marks.caption = failure.empty() ? missing_poses_text(scene, wanted) : failure;
    return marks;
  }
};

SceneCanvas::SceneCanvas(Session& session) : session_(&session) {
  setAccessibleName("3D view");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(120, 100);
  next_.setSingleShot(true);
  connect(&next_, &QTimer::timeout, this, &SceneCanvas::draw);
  subscriptions_ = {
      session.document.observe(kLoaded,
                               [this] {
                                 image_ = {};
                                 marks_ = {};
                               }),
      session.document.observe(kPoses | kSetup | kFrame | kSelection | kView, [this] { invalidate(); })};
}

SceneCanvas::~SceneCanvas() {
  thread_.submit([this] { studio_.reset(); });
}

Camera SceneCanvas::eye() const {
  return eye_of(orbit(), width(), height());
}

bool SceneCanvas::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::PaletteChange) invalidate();
  return QWidget::event(event);
}

void SceneCanvas::invalidate() {
  is_stale_ = true;
  if (!is_drawing_ && !next_.isActive()) next_.start(pause_ms_);
}

void SceneCanvas::draw() {
  // With no trial it draws all the same, to let go of the last one.
  if (!isVisible() && document().has_shapes()) return;
  const QColor backdrop = theme().base;
  SceneRequest request{.trial = document().corrected_trial(),
                       .focus = document().focus(),
                       .bones = shown_bones(document()),
                       .orbit = orbit(),
                       .width = qRound(devicePixelRatio() * width()),
                       .height = qRound(devicePixelRatio() * height()),
                       .backdrop = {backdrop.redF(), backdrop.greenF(), backdrop.blueF()}};
  MarkRequest wanted = marks_of(document());
  complete(request, wanted);
  is_drawing_ = true;
  is_stale_ = false;
  thread_.submit([this, request = std::move(request), wanted = std::move(wanted)]() mutable {
    QElapsedTimer clock;
    clock.start();
    QImage image;
    const std::string failure = failure_of([&] {
      if (!studio_ && request.trial.views.empty() && request.bones.empty()) return;
      thread_.make_current();
      if (!studio_) studio_ = std::make_unique<Studio>();
      request.marks = studio_->marks_for(request, wanted);
      image = qt(studio_->renderer.draw(request));
    });
    poster_for(this)([this, image, failure, marks = request.marks, orbit = request.orbit,
                      spent_ms = static_cast<int>(clock.elapsed())] {
      problem_ = failure.empty() ? "" : "The 3D view needs OpenGL 3.2.";
      image_ = image;
      marks_ = marks;
      drawn_orbit_ = orbit;
      is_drawing_ = false;
      // The cameras' views come first, if there are any.
      if (!underMouse() && document().has_media())
        pause_ms_ = session_->is_busy() ? std::min(20 * spent_ms, 1000) : std::min(5 * spent_ms, 250);
      if (!document().has_media() || marks.map) pause_ms_ = 0;
      if (is_stale_) invalidate();
      update();
    });
  });
}

void SceneCanvas::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  image_.isNull() ? painter.fillRect(rect(), theme().base) : painter.drawImage(rect(), image_);
  painter.setRenderHint(QPainter::Antialiasing);
  if (!problem_.isEmpty()) paint_caption(painter, rect(), Qt::AlignCenter, problem_);
  paint_marks(painter, rect(), eye_of(drawn_orbit_, width(), height()), marks_);
}

void SceneCanvas::mousePressEvent(QMouseEvent* event) {
  pressed_ = last_ = event->position();
}

void SceneCanvas::mouseMoveEvent(QMouseEvent* event) {
  const QPointF offset = event->position() - std::exchange(last_, event->position());
  const bool rotates = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  pause_ms_ = 0;
  if (document().has_shapes()) set_orbit(dragged(orbit(), eye(), vec2(offset), rotates));
}

void SceneCanvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && (event->position() - pressed_).manhattanLength() <= 3 &&
      document().has_shapes())
    click(ray_through(eye(), vec2(event->position())), event->modifiers());
}

void SceneCanvas::wheelEvent(QWheelEvent* event) {
  pause_ms_ = 0;
  if (document().has_shapes()) set_orbit(zoomed(orbit(), event->angleDelta().y() / 120.0));
}

}  // namespace bonetrack::ui
