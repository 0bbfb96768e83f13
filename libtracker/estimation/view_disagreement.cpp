#include "libtracker/estimation/view_disagreement.h"

#include <algorithm>

namespace bonetrack {

std::vector<std::optional<Discord>> discords_of(Matcher& matcher, std::vector<Attempt> attempts) {
  const std::vector<Camera> cameras = matcher.trial().cameras();
  const std::size_t joint_count = attempts.size();
  std::vector<std::vector<std::size_t>> alone(joint_count);
  for (std::size_t i = 0; i < joint_count; ++i) {
    std::vector<int> seeing;
    for (int camera = 0; attempts[i].role == Role::kMoving && camera < std::ssize(cameras); ++camera) {
      if (attempts[i].verdicts[camera].share > 0.2) seeing.push_back(camera);
    }
    for (std::size_t k = 0; seeing.size() > 1 && k < seeing.size(); ++k) {
      alone[i].push_back(attempts.size());
      attempts.push_back(attempts[i]);
      attempts.back().only_camera = seeing[k];
    }
    // The joint fit settles at this level too, so that only the cameras differ.
    if (alone[i].empty()) attempts[i].role = Role::kContext;
  }
  std::vector<std::optional<Discord>> discords(joint_count);
  if (attempts.size() == joint_count) return discords;
  const int level = matcher.models().choice_level();
  matcher.refine(attempts, {.level = level, .max_steps = 6, .settled_pixels = 0.15, .with_verdicts = true});

  for (std::size_t i = 0; i < joint_count; ++i) {
    if (alone[i].empty()) continue;
    double gap = 0;
    double twist = 0;
    double apart = 0;
    double together = 0;
    std::vector<Ray> rays;
    const Vec3& centre = matcher.trial().bones[attempts[i].bone].centre;
    for (const std::size_t index : alone[i]) {
      const int camera = attempts[index].only_camera;
      apart += attempts[index].verdicts[camera].correlation;
      together += attempts[i].verdicts[camera].correlation;
      twist =
          std::max(twist, pose_error(attempts[index].pose, attempts[alone[i].front()].pose, centre).degrees);
      const Vec3 source = source_position(cameras[camera]);
      rays.push_back({source, normalized(attempts[index].pose * centre - source)});
    }
    const Vec3 meeting = closest_point(rays, matcher.focus());
    for (const Ray& ray : rays) gap = std::max(gap, 2 * norm(cross(ray.direction, meeting - ray.origin)));
    discords[i] = {gap, 1 - together / std::max(apart, 0.01), twist};
  }
  return discords;
}

}  // namespace bonetrack
