#include "ui/widgets/scene_view.h"

#include <QElapsedTimer>
#include <QMouseEvent>
#include <QPainter>

#include "ui/graphics/scene_renderer.h"
#include "ui/model/bone_groups.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/qt_values.h"
#include "ui/widgets/theme.h"

namespace bonetrack::ui {

SceneView::SceneView(Session& session, Placement& placement) : session_(&session), placement_(&placement) {
  setObjectName("scene");
  setAccessibleName("3D view");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(120, 100);
  next_.setSingleShot(true);
  connect(&next_, &QTimer::timeout, this, &SceneView::draw);
  subscriptions_ = {
      session.document.observe(kLoaded,
                               [this] {
                                 thumbnails_.clear();
                                 image_ = {};
                               }),
      session.document.observe(kPoses | kSetup | kFrame | kSelection | kView, [this] { invalidate(); })};
}

SceneView::~SceneView() {
  thread_.submit([this] { renderer_.reset(); });
}

void SceneView::set_thumbnails(const std::vector<std::shared_ptr<const Image>>& thumbnails) {
  if (std::exchange(thumbnails_, thumbnails) != thumbnails) invalidate();
}

Orbit SceneView::orbit() const {
  const Document& document = session_->document;
  if (document.view().orbit.distance_mm > 0 || !document.has_media()) return document.view().orbit;
  return overview(document.trial().cameras(), document.focus());
}

Camera SceneView::eye() const {
  return eye_of(orbit(), width(), height());
}

void SceneView::set_orbit(const Orbit& orbit) {
  pause_ms_ = 0;
  session_->document.change_view([&](ViewState& view) { view.orbit = orbit; });
}

void SceneView::frame_bone() {
  const Ball ball = ball_around_selected(session_->document);
  set_orbit({ball.centre, orbit().rotation, 2.2 * ball.diameter_mm});
}

bool SceneView::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::PaletteChange) invalidate();
  return QWidget::event(event);
}

void SceneView::invalidate() {
  is_stale_ = true;
  if (!is_drawing_ && !next_.isActive()) next_.start(pause_ms_);
}

void SceneView::draw() {
  const Document& document = session_->document;
  // With no trial it draws all the same, to let go of the last one.
  if (!isVisible() && document.has_media()) return;
  const QColor backdrop = theme().base;
  SceneRequest request{document.corrected_trial(),
                       document.focus(),
                       shown_bones(document),
                       {},
                       thumbnails_,
                       orbit(),
                       qRound(devicePixelRatio() * width()),
                       qRound(devicePixelRatio() * height()),
                       {backdrop.redF(), backdrop.greenF(), backdrop.blueF()}};
  for (const ShownBone& shown : request.bones) {
    std::vector<Vec3>& path = request.paths.emplace_back();
    if (!shown.is_current && std::ssize(request.bones) > kFewBones) continue;
    const Vec3 pivot = document.pivot(shown.bone).translation;
    for (const std::optional<Pose>& pose : document.track(shown.bone).poses()) {
      if (pose) path.push_back(*pose * pivot);
    }
  }
  is_drawing_ = true;
  is_stale_ = false;
  thread_.submit([this, request = std::move(request)] {
    QElapsedTimer clock;
    clock.start();
    QImage image;
    const std::string failure = failure_of([&] {
      if (!renderer_ && request.trial.views.empty()) return;
      thread_.make_current();
      if (!renderer_) renderer_ = std::make_unique<SceneRenderer>();
      image = qt(renderer_->draw(request));
    });
    poster_for(this)([this, image, failure, spent_ms = static_cast<int>(clock.elapsed())] {
      problem_ = failure.empty() ? "" : "The 3D view needs OpenGL 3.2.";
      deliver(image, spent_ms);
    });
  });
}

void SceneView::deliver(const QImage& image, int spent_ms) {
  image_ = image;
  is_drawing_ = false;
  if (!underMouse())
    pause_ms_ = session_->is_busy() ? std::min(20 * spent_ms, 1000) : std::min(5 * spent_ms, 250);
  if (is_stale_) invalidate();
  update();
}

void SceneView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  image_.isNull() ? painter.fillRect(rect(), theme().base) : painter.drawImage(rect(), image_);
  painter.setRenderHint(QPainter::Antialiasing);
  if (!problem_.isEmpty()) paint_caption(painter, rect(), Qt::AlignCenter, problem_);
  if (!placement_->is_active() || !placement_->uses_landmarks()) return;
  const Document& document = session_->document;
  const std::vector<Landmark>& marks = placement_->marks();
  painter.setPen(QPen(Qt::black, 1.5));
  painter.setBrush(Qt::yellow);
  for (std::size_t index = 0; index + (placement_->wants_surface_point() ? 1 : 0) < marks.size(); ++index)
    painter.drawEllipse(
        qt(project(eye(), document.pose(marks[index].bone, document.frame()) * marks[index].in_bone)), 4, 4);
  if (placement_->wants_surface_point())
    paint_caption(painter, rect(), Qt::AlignHCenter | Qt::AlignBottom, "Click the bone here.", Qt::yellow);
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  pressed_ = last_ = event->position();
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF offset = event->position() - std::exchange(last_, event->position());
  const bool rotates = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  if (session_->document.has_media()) set_orbit(dragged(orbit(), eye(), vec2(offset), rotates));
}

void SceneView::mouseReleaseEvent(QMouseEvent* event) {
  Document& document = session_->document;
  if (event->button() != Qt::LeftButton || (event->position() - pressed_).manhattanLength() > 3 ||
      !document.has_media())
    return;
  const Ray ray = ray_through(eye(), vec2(event->position()));
  if (placement_->is_active()) {
    placement_->click_surface(ray);
  } else if (const std::optional<int> bone = bone_along(document, ray)) {
    event->modifiers().testFlag(Qt::ControlModifier) ? toggle_selected(document, {*bone})
                                                     : document.set_bone(*bone);
  }
}

void SceneView::wheelEvent(QWheelEvent* event) {
  if (session_->document.has_media()) set_orbit(zoomed(orbit(), event->angleDelta().y() / 120.0));
}

}  // namespace bonetrack::ui
