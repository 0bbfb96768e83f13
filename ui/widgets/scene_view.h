#pragma once

#include "ui/model/placement.h"
#include "ui/widgets/scene_canvas.h"

namespace bonetrack::ui {

/// The window's 3D view: the bones and their paths among the cameras.
class SceneView : public SceneCanvas {
 public:
  SceneView(Session& session, Placement& placement);

  void set_thumbnails(const std::vector<std::shared_ptr<const Image>>& thumbnails);
  /// Looks at the selected bones from near by.
  void frame_bone();
  [[nodiscard]] QSize sizeHint() const override { return {300, 260}; }

 protected:
  void complete(SceneRequest& scene, MarkRequest& marks) const override;
  [[nodiscard]] Orbit orbit() const override;
  void set_orbit(const Orbit& orbit) override;
  void click(const Ray& ray, Qt::KeyboardModifiers keys) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  Placement* placement_;
  std::vector<std::shared_ptr<const Image>> thumbnails_;
  Subscription subscription_;
};

}  // namespace bonetrack::ui
