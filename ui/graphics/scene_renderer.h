#pragma once

#include "ui/graphics/pixels.h"
#include "ui/model/scene_marks.h"

namespace bonetrack::ui {

struct SceneRequest {
  Trial trial{};
  Vec3 focus{};
  std::vector<ShownBone> bones{};
  std::vector<std::vector<Vec3>> paths{};                  ///< For each of `bones`.
  std::vector<std::shared_ptr<const Image>> thumbnails{};  ///< For each camera; null for none.
  Orbit orbit{};
  int width = 1;
  int height = 1;
  std::array<double, 3> backdrop{};
  SceneMarks marks{};
};

/// Draws the 3D view with VTK. One OpenGL context must be current for all its life.
class SceneRenderer {
 public:
  SceneRenderer();
  SceneRenderer(const SceneRenderer&) = delete;
  SceneRenderer& operator=(const SceneRenderer&) = delete;
  ~SceneRenderer();

  Pixels draw(const SceneRequest& request);

 private:
  class Stage;
  std::unique_ptr<Stage> stage_;
};

}  // namespace bonetrack::ui
