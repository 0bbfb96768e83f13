#pragma once

// The handles that move a bone in one camera's view. Lengths and places are in that camera's pixels.

#include <optional>
#include <vector>

#include "libtracker/geometry/camera.h"
#include "ui/model/view_state.h"

namespace bonetrack::ui {

/// The first three are the pivot's axes. kFree slides across the view or rolls the bone like a ball, and
/// kAroundView rotates it in the view's plane.
enum class Grip : std::uint8_t { kX, kY, kZ, kFree, kAroundView };

struct Handle {
  Grip grip = Grip::kFree;
  std::vector<Vec2> line{};
};

struct Gizmo {
  Camera camera{};
  Pose world_from_pivot{};
  Tool tool = Tool::kTranslate;
  double radius = 100;

  /// None for a pivot behind the source. An axis that points at the source has no handle.
  [[nodiscard]] std::vector<Handle> handles() const;
  [[nodiscard]] std::optional<Grip> grip_at(const Vec2& pixel, double tolerance) const;
  /// The motion of the pivot that keeps the grip under the pointer.
  [[nodiscard]] Motion dragged(Grip grip, const Vec2& from, const Vec2& to) const;
  /// One step right and down in the view, of `amount` mm or degrees.
  [[nodiscard]] Motion nudged(int right, int down, double amount) const;
};

/// Where a ray of another camera runs through this camera's image; empty if it is not in front of it.
std::vector<Vec2> epipolar_line(const Camera& camera, const Ray& ray);

}  // namespace bonetrack::ui
