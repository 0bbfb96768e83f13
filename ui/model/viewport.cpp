#include "ui/model/viewport.h"

#include <algorithm>

namespace bonetrack::ui {
namespace {

double field_width(const Camera& camera, const Vec3& focus) {
  return std::max(camera.width, camera.height) * pixel_size_at(camera, focus);
}

}  // namespace

Viewport viewport_of(const Camera& camera, const CameraLook& look, int width, int height) {
  width = std::max(width, 1);
  height = std::max(height, 1);
  const double scale = look.zoom * std::min(1.0 * width / camera.width, 1.0 * height / camera.height);
  return {width, height, scale, look.centre.x * camera.width - width / (2 * scale),
          look.centre.y * camera.height - height / (2 * scale)};
}

void centre_on(CameraLook& look, const Camera& camera, const Vec2& pixel) {
  if (!std::isfinite(pixel.x + pixel.y)) return;
  look.centre = {std::clamp((pixel.x + 0.5) / camera.width, 0.0, 1.0),
                 std::clamp((pixel.y + 0.5) / camera.height, 0.0, 1.0)};
}

std::array<Vec3, 8> corners_of(const Volume& volume) {
  std::array<Vec3, 8> corners;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 voxel;
    for (int axis = 0; axis < 3; ++axis) voxel[axis] = (corner >> axis) % 2 == 0 ? -1 : volume.size[axis];
    corners[corner] = volume.bone_from_voxel * voxel;
  }
  return corners;
}

Camera eye_of(const Orbit& orbit, int width, int height) {
  const Mat3 world_from_eye = rotation_from_vector(orbit.rotation);
  const double focal = height / (2 * std::tan(radians(kEyeAngleDegrees / 2)));
  return {width, height, from_rows({focal, 0, (width - 1) / 2.0}, {0, focal, (height - 1) / 2.0}, {0, 0, 1}),
          inverse(Pose{world_from_eye, orbit.target - orbit.distance_mm * world_from_eye.column(2)})};
}

Orbit dragged(Orbit orbit, const Camera& eye, const Vec2& offset, bool rotates) {
  const Mat3 world_from_eye = rotation_from_vector(orbit.rotation);
  if (rotates) {
    orbit.rotation =
        rotation_vector(world_from_eye * rotation_from_vector(0.01 * Vec3{-offset.y, offset.x, 0}));
  } else {
    orbit.target += -pixel_size_at(eye, orbit.target) * (world_from_eye * Vec3{offset.x, offset.y, 0});
  }
  return orbit;
}

Orbit zoomed(Orbit orbit, double notches) {
  orbit.distance_mm = std::clamp(orbit.distance_mm * std::pow(1.15, -notches), 1.0, 1e5);
  return orbit;
}

Orbit overview(std::span<const Camera> cameras, const Vec3& focus) {
  const Mat3& first = cameras.front().camera_from_world.rotation;
  Vec3 ahead = 0.2 * first[2];
  for (const Camera& camera : cameras) ahead += camera.camera_from_world.rotation[2];
  ahead = normalized(normalized(ahead) + 0.25 * first[1]);
  const Vec3 across = cross(first[1], ahead);
  const Vec3 right = norm(across) > 0.1 ? normalized(across) : normalized(cross(first[2], ahead));
  return {focus, rotation_vector(from_columns(right, cross(ahead, right), ahead)),
          2.4 * field_width(cameras.front(), focus)};
}

std::array<Vec3, 4> image_plane(const Camera& camera, const Vec3& focus) {
  const double depth = depth_of(camera, focus) + 0.7 * field_width(camera, focus);
  const auto corner = [&](int column, int row) {
    const Ray ray = ray_through(camera, {column - 0.5, row - 0.5});
    return ray.origin + (depth / dot(ray.direction, camera.camera_from_world.rotation[2])) * ray.direction;
  };
  return {corner(0, 0), corner(camera.width, 0), corner(camera.width, camera.height),
          corner(0, camera.height)};
}

}  // namespace bonetrack::ui
