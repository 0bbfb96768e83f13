#pragma once

#include "ui/widgets/scene_canvas.h"

namespace bonetrack::ui {

/// A dialog's 3D view of a few bones, with the surfaces that are measured on. The first stays still as the
/// frames go by.
class BoneView : public SceneCanvas {
 public:
  explicit BoneView(Session& session);

  /// Changes the marks of each picture, which start out empty.
  std::function<void(MarkRequest&)> on_marks;
  /// With the bone that was clicked, and the point or the patch in its coordinates.
  std::function<void(int bone, const std::vector<Vec3>& points, Qt::KeyboardModifiers keys)> on_picked;
  /// The radius of a patch, or 0 for a point.
  std::function<double()> brush_mm;

  void show_bones(const std::vector<int>& bones);
  /// In the first bone's coordinates: looks at a point from along a direction.
  void look_at(const Vec3& target, const Vec3& from, double distance_mm);
  /// With a slider for the frame under it.
  QWidget* with_frame_slider();
  [[nodiscard]] QSize sizeHint() const override { return {480, 400}; }

 protected:
  void complete(SceneRequest& scene, MarkRequest& marks) const override;
  [[nodiscard]] Orbit orbit() const override;
  void set_orbit(const Orbit& orbit) override;
  void click(const Ray& ray, Qt::KeyboardModifiers keys) override;

 private:
  [[nodiscard]] Pose world_from_first() const;

  std::vector<int> bones_;
  Orbit orbit_;  ///< In the first bone's coordinates.
};

}  // namespace bonetrack::ui
