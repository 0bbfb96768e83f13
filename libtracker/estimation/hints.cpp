#include "libtracker/estimation/hints.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/geometry/algebra.h"

namespace bonetrack {

Vec3 triangulate(const std::vector<Camera>& cameras, const Sighting& pixels) {
  if (pixels.size() != cameras.size()) {
    throw InputError(
        fmt::format("a hint has {} points, but the trial has {} cameras", pixels.size(), cameras.size()));
  }
  std::vector<Ray> rays;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const std::optional<Vec2>& pixel = pixels[i];
    if (!pixel) continue;
    const bool inside =
        pixel->x >= -0.5 && pixel->y >= -0.5 && pixel->x <= cameras[i].width && pixel->y <= cameras[i].height;
    if (!inside) {
      throw InputError(fmt::format("the hint ({}, {}) is outside camera {}'s image of {} x {} pixels",
                                   pixel->x, pixel->y, i, cameras[i].width, cameras[i].height));
    }
    rays.push_back(ray_through(cameras[i], *pixel));
  }
  if (rays.empty()) throw InputError("a hint has no point in any camera");
  return closest_point(rays, common_focus(cameras));
}

Pose pose_from_landmarks(const Trial& trial, std::span<const Landmark> landmarks) {
  if (landmarks.empty()) throw InputError("there are no landmarks");
  const std::string which =
      fmt::format("{} in frame {}", trial.bones.at(landmarks.front().bone).name, landmarks.front().frame);
  std::vector<Vec3> in_bone;
  std::vector<Vec3> in_world;
  for (const Landmark& landmark : landmarks) {
    if (std::ranges::count_if(landmark.pixels, [](const auto& pixel) { return pixel.has_value(); }) < 2)
      continue;
    in_bone.push_back(landmark.in_bone);
    in_world.push_back(triangulate(trial.cameras(), landmark.pixels));
  }
  if (in_bone.size() < 3) {
    throw InputError(
        fmt::format("{} has {} landmarks that two cameras see, and needs three", which, in_bone.size()));
  }
  const Vec3 spread = principal_axes(spread_of(in_bone).covariance).values;
  if (spread.y <= 1e-4 * spread.x)
    throw InputError(fmt::format("the landmarks of {} lie on one line; add one beside it", which));
  return fit_pose(in_bone, in_world);
}

}  // namespace bonetrack
