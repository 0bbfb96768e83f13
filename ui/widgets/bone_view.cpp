#include "ui/widgets/bone_view.h"

#include <QSlider>

#include "libtracker/mesh/ray_hit.h"
#include "ui/model/bone_groups.h"
#include "ui/widgets/controls.h"

namespace bonetrack::ui {
namespace {

Orbit moved_orbit(const Pose& motion, const Orbit& orbit) {
  return {motion * orbit.target, rotation_vector(motion.rotation * rotation_from_vector(orbit.rotation)),
          orbit.distance_mm};
}

}  // namespace

BoneView::BoneView(Session& session) : SceneCanvas(session) {
  setObjectName("bone_view");
  setMinimumSize(300, 240);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setToolTip("Drag to rotate, Shift-drag to pan, wheel to zoom");
}

void BoneView::show_bones(const std::vector<int>& bones) {
  const bool is_another = bones_.empty() || bones_.front() != bones.front();
  bones_ = bones;
  if (is_another) {
    const Ball ball = ball_around(document(), bones, document().frame());
    orbit_ = {inverse(world_from_first()) * ball.centre, kLevelView, 2 * ball.diameter_mm};
  }
  invalidate();
}

void BoneView::look_at(const Vec3& target, const Vec3& from, double distance_mm) {
  const Vec3 ahead = -normalized(from);
  const Vec3 right = normalized(cross(ahead, std::abs(ahead.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}));
  orbit_ = {target, rotation_vector(from_columns(right, cross(ahead, right), ahead)), distance_mm};
  invalidate();
}

QWidget* BoneView::with_frame_slider() {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName("frame_slider");
  slider->setRange(0, document().frame_count() - 1);
  slider->setValue(document().frame());
  QLabel* number = label(QString("Frame %1").arg(document().frame()), "faint");
  number->setMinimumWidth(number->fontMetrics().horizontalAdvance("Frame 00000"));
  connect(slider, &QSlider::valueChanged, this, [this, number](int frame) {
    number->setText(QString("Frame %1").arg(frame));
    document().set_frame(frame);
  });
  auto* player = new QTimer(this);
  connect(player, &QTimer::timeout, slider, [this, slider] {
    if (!is_settled()) return;
    // Only the frames in which the first bone has a pose have anything to show.
    int frame = slider->value();
    for (int tried = 0;
         tried <= slider->maximum() && (tried == 0 || !document().track(bones_.front()).has_key(frame));
         ++tried)
      frame = (frame + 1) % (slider->maximum() + 1);
    slider->setValue(frame);
  });
  QToolButton* play = icon_button("play_frames", "play", "Play or pause", {});
  connect(play, &QToolButton::clicked, player, [play, player] {
    player->isActive() ? player->stop() : player->start(40);
    play->setIcon(icon_named(player->isActive() ? "pause" : "play"));
  });
  return column({this, row({play, slider, number})});
}

Pose BoneView::world_from_first() const {
  return bones_.empty() || bones_.front() >= document().bone_count()
             ? Pose{}
             : document().pose(bones_.front(), document().frame());
}

Orbit BoneView::orbit() const {
  return moved_orbit(world_from_first(), orbit_);
}

void BoneView::set_orbit(const Orbit& orbit) {
  orbit_ = moved_orbit(inverse(world_from_first()), orbit);
  invalidate();
}

void BoneView::complete(SceneRequest& scene, MarkRequest& marks) const {
  scene.trial.views.clear();
  scene.bones.clear();
  marks = {marks.bones, marks.track, marks.frame};
  // Its dialog closes when another trial is loaded.
  if (!isVisible()) return;
  for (const int bone : bones_) {
    if (std::ranges::count(marks.fine_bones, bone) > 0) continue;
    scene.bones.push_back({bone, document().pose(bone, document().frame()), document().colour(bone)});
    marks.fine_bones.push_back(bone);
  }
  scene.paths.resize(scene.bones.size());
  if (on_marks) on_marks(marks);
}

void BoneView::click(const Ray& ray, Qt::KeyboardModifiers keys) {
  constexpr int kPatchPoints = 40;
  std::optional<std::tuple<double, int, Vec3>> first;
  for (const auto& [bone, surface] : marks().surfaces) {
    const Pose bone_from_world = inverse(document().pose(bone, document().frame()));
    const Ray own{bone_from_world * ray.origin, bone_from_world.rotation * ray.direction};
    const std::optional<double> depth = first_hit(*surface, own);
    if (depth && (!first || *depth < std::get<0>(*first)))
      first = {*depth, bone, own.origin + *depth * own.direction};
  }
  if (!first || !on_picked) return;
  const auto& [depth, bone, point] = *first;
  const double radius = brush_mm ? brush_mm() : 0;
  on_picked(
      bone,
      radius > 0 ? patch_around(*marks().surfaces.at(bone), point, radius, kPatchPoints) : std::vector{point},
      keys);
}

}  // namespace bonetrack::ui
