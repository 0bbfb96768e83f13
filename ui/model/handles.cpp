#include "ui/model/handles.h"

#include <algorithm>

namespace bonetrack::ui {
namespace {

/// Below this share of its length, a foreshortened axis would turn a small drag into a leap.
constexpr double kLeastAxisShare = 0.25;

Vec3 line_of_sight(const Gizmo& gizmo) {
  return normalized(gizmo.world_from_pivot.translation - source_position(gizmo.camera));
}

double radius_mm(const Gizmo& gizmo) {
  return gizmo.radius * pixel_size_at(gizmo.camera, gizmo.world_from_pivot.translation);
}

/// From the pivot to where a pixel's ray meets a plane through the pivot.
Vec3 on_plane(const Gizmo& gizmo, const Vec2& pixel, const Vec3& normal) {
  const Ray ray = ray_through(gizmo.camera, pixel);
  const Vec3 to_pivot = gizmo.world_from_pivot.translation - ray.origin;
  return (dot(to_pivot, normal) / dot(ray.direction, normal)) * ray.direction - to_pivot;
}

/// The half that faces the source, or all of a ring that is seen from nearly along its axis.
std::vector<Vec2> ring(const Gizmo& gizmo, const Vec3& axis, double radius) {
  const Vec3 sight = line_of_sight(gizmo);
  const bool whole = std::abs(dot(axis, sight)) > 0.95;
  const Vec3 side = normalized(cross(axis, whole ? gizmo.camera.camera_from_world.rotation[0] : sight));
  const Vec3 front = cross(axis, side);
  constexpr int kSegments = 48;
  std::vector<Vec2> line;
  for (int i = 0; i <= kSegments; ++i) {
    const double angle = (whole ? 2 : 1) * std::numbers::pi * i / kSegments;
    line.push_back(project(gizmo.camera, gizmo.world_from_pivot.translation +
                                             radius * (std::cos(angle) * side + std::sin(angle) * front)));
  }
  return line;
}

double distance_to(const std::vector<Vec2>& line, const Vec2& pixel) {
  double least = 1e30;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec3 along{line[i].x - line[i - 1].x, line[i].y - line[i - 1].y, 0};
    const Vec3 offset{pixel.x - line[i - 1].x, pixel.y - line[i - 1].y, 0};
    const double share = std::clamp(dot(offset, along) / std::max(dot(along, along), 1e-12), 0.0, 1.0);
    least = std::min(least, norm(offset - share * along));
  }
  return least;
}

}  // namespace

std::vector<Handle> Gizmo::handles() const {
  const Vec3& centre = world_from_pivot.translation;
  if (depth_of(camera, centre) < 1) return {};
  const Vec3 sight = line_of_sight(*this);
  const double reach = radius_mm(*this);
  std::vector<Handle> all;
  for (int index = 0; index < 3; ++index) {
    const Vec3 axis = world_from_pivot.rotation.column(index);
    const auto grip = static_cast<Grip>(index);
    if (tool == Tool::kRotate) {
      all.push_back({grip, ring(*this, axis, 0.85 * reach)});
    } else if (norm(cross(axis, sight)) > kLeastAxisShare) {
      all.push_back({grip, {project(camera, centre), project(camera, centre + reach * axis)}});
    }
  }
  if (tool == Tool::kRotate)
    all.push_back({Grip::kAroundView, ring(*this, sight, reach)});
  else
    all.push_back({Grip::kFree, ring(*this, sight, 0.14 * reach)});
  return all;
}

std::optional<Grip> Gizmo::grip_at(const Vec2& pixel, double tolerance) const {
  const std::vector<Handle> all = handles();
  if (all.empty()) return std::nullopt;
  const Vec2 centre = project(camera, world_from_pivot.translation);
  const double from_centre = std::hypot(pixel.x - centre.x, pixel.y - centre.y) / radius;
  if (tool != Tool::kRotate && from_centre < 0.2) return Grip::kFree;
  const auto nearest = std::ranges::min_element(
      all, {}, [&](const Handle& handle) { return distance_to(handle.line, pixel); });
  if (distance_to(nearest->line, pixel) <= tolerance) return nearest->grip;
  return tool == Tool::kRotate && from_centre < 1 ? std::optional(Grip::kFree) : std::nullopt;
}

Motion Gizmo::dragged(Grip grip, const Vec2& from, const Vec2& to) const {
  const Vec3 sight = line_of_sight(*this);
  const Vec3 across = on_plane(*this, to, sight) - on_plane(*this, from, sight);
  const Vec3 rolled = cross(across, sight) / radius_mm(*this);
  if (grip == Grip::kFree) return tool == Tool::kRotate ? Motion{.rotation_radians = rolled} : Motion{across};
  const Vec3 axis =
      grip == Grip::kAroundView ? sight : world_from_pivot.rotation.column(static_cast<int>(grip));
  const double facing = dot(axis, sight);
  if (tool != Tool::kRotate) return {(dot(across, axis) / (1 - facing * facing)) * axis};
  // A ring seen from its edge has no usable plane.
  if (std::abs(facing) < 0.4) return {.rotation_radians = dot(rolled, axis) * axis};
  const Vec3 first = on_plane(*this, from, axis);
  const Vec3 second = on_plane(*this, to, axis);
  return {.rotation_radians = std::atan2(dot(cross(first, second), axis), dot(first, second)) * axis};
}

Motion Gizmo::nudged(int right, int down, double amount) const {
  const Mat3& axes = camera.camera_from_world.rotation;
  // The signs of the focal lengths say which way the image runs along the camera's axes.
  const Vec3 across = (right * std::copysign(1.0, camera.intrinsics[0][0])) * axes[0] +
                      (down * std::copysign(1.0, camera.intrinsics[1][1])) * axes[1];
  if (tool == Tool::kRotate) return {.rotation_radians = radians(amount) * cross(across, axes[2])};
  return {amount * across};
}

std::vector<Vec2> epipolar_line(const Camera& camera, const Ray& ray) {
  const double baseline = norm(source_position(camera) - ray.origin);
  std::vector<Vec2> line;
  for (int i = 0; i <= 100; ++i) {
    const Vec3 point = ray.origin + (0.02 * baseline * std::pow(1.07, i)) * ray.direction;
    if (depth_of(camera, point) > 0.05 * baseline) line.push_back(project(camera, point));
  }
  return line.size() < 2 ? std::vector<Vec2>() : std::vector{line.front(), line.back()};
}

}  // namespace bonetrack::ui
