#include "ui/widgets/scene_view.h"

#include <QPainter>

#include "ui/model/bone_groups.h"
#include "ui/model/exchange.h"
#include "ui/widgets/camera_view.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {

SceneView::SceneView(Session& session, Placement& placement)
    : SceneCanvas(session),
      placement_(&placement),
      subscription_(session.document.observe(kLoaded, [this] { thumbnails_.clear(); })) {
  setObjectName("scene");
}

void SceneView::set_thumbnails(const std::vector<std::shared_ptr<const Image>>& thumbnails) {
  if (std::exchange(thumbnails_, thumbnails) != thumbnails) invalidate();
}

Orbit SceneView::orbit() const {
  const Orbit& chosen = document().view().orbit;
  if (chosen.distance_mm > 0 || !document().has_shapes()) return chosen;
  if (document().has_media()) return overview(document().trial().cameras(), document().focus());
  // With no cameras to tell where the trial is, it is where its poses are.
  const auto [first, last] = has_poses(document()) ? posed_range(document().tracks()) : std::pair(0, 0);
  const Ball ball =
      ball_around(document(), Selection{}.bones_of(document().bone_count()), (first + last) / 2);
  return {ball.centre, kLevelView, 2.6 * ball.diameter_mm};
}

void SceneView::set_orbit(const Orbit& orbit) {
  document().change_view([&](ViewState& view) { view.orbit = orbit; });
}

void SceneView::frame_bone() {
  const Ball ball = ball_around_selected(document());
  set_orbit({ball.centre, orbit().rotation, 2.2 * ball.diameter_mm});
}

void SceneView::complete(SceneRequest& scene, MarkRequest&) const {
  scene.thumbnails = thumbnails_;
  for (const ShownBone& shown : scene.bones) {
    std::vector<Vec3>& path = scene.paths.emplace_back();
    if (!shown.is_current && std::ssize(scene.bones) > kFewBones) continue;
    const Vec3 pivot = document().pivot(shown.bone).translation;
    for (const std::optional<Pose>& pose : document().track(shown.bone).poses()) {
      if (pose) path.push_back(*pose * pivot);
    }
  }
}

void SceneView::paintEvent(QPaintEvent* event) {
  SceneCanvas::paintEvent(event);
  if (!placement_->is_active() || !placement_->uses_landmarks()) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const std::vector<Landmark>& placed = placement_->marks();
  painter.setPen(QPen(Qt::black, 1.5));
  painter.setBrush(Qt::yellow);
  for (std::size_t index = 0; index + (placement_->wants_surface_point() ? 1 : 0) < placed.size(); ++index)
    painter.drawEllipse(
        qt(project(eye(), document().pose(placed[index].bone, document().frame()) * placed[index].in_bone)),
        4, 4);
  if (placement_->wants_surface_point())
    paint_caption(painter, rect(), Qt::AlignHCenter | Qt::AlignBottom, "Click the bone here.", Qt::yellow);
}

void SceneView::click(const Ray& ray, Qt::KeyboardModifiers keys) {
  if (placement_->is_active()) {
    placement_->click_surface(ray);
  } else if (const std::optional<int> bone = bone_along(document(), ray)) {
    keys.testFlag(Qt::ControlModifier) ? toggle_selected(document(), {*bone}) : document().set_bone(*bone);
  }
}

}  // namespace bonetrack::ui
