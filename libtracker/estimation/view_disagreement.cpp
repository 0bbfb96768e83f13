#include "libtracker/estimation/view_disagreement.h"

#include <algorithm>

namespace bonetrack {

std::vector<std::optional<ViewDisagreement>> disagreements_of(Matcher& matcher,
                                                              std::vector<Hypothesis> hypotheses) {
  const std::vector<Camera> cameras = matcher.trial().cameras();
  const std::size_t joint_count = hypotheses.size();
  std::vector<std::vector<std::size_t>> alone(joint_count);
  for (std::size_t i = 0; i < joint_count; ++i) {
    std::vector<int> seeing;
    for (int camera = 0; hypotheses[i].role == Role::kMoving && camera < std::ssize(cameras); ++camera) {
      if (hypotheses[i].linearisations[camera].share > 0.2) seeing.push_back(camera);
    }
    for (std::size_t k = 0; seeing.size() > 1 && k < seeing.size(); ++k) {
      alone[i].push_back(hypotheses.size());
      hypotheses.push_back(hypotheses[i]);
      hypotheses.back().only_camera = seeing[k];
    }
    // The joint fit converges at this level too, so that only the cameras differ.
    if (alone[i].empty()) hypotheses[i].role = Role::kContext;
  }
  std::vector<std::optional<ViewDisagreement>> disagreements(joint_count);
  if (hypotheses.size() == joint_count) return disagreements;
  const int level = matcher.models().choice_level();
  matcher.refine(hypotheses,
                 {.level = level, .max_steps = 6, .converged_pixels = 0.15, .with_linearisations = true});

  for (std::size_t i = 0; i < joint_count; ++i) {
    if (alone[i].empty()) continue;
    double gap = 0;
    double twist = 0;
    double apart = 0;
    double together = 0;
    std::vector<Ray> rays;
    const Vec3& centre = matcher.trial().bones[hypotheses[i].bone].centre;
    for (const std::size_t index : alone[i]) {
      const int camera = hypotheses[index].only_camera;
      apart += hypotheses[index].linearisations[camera].correlation;
      together += hypotheses[i].linearisations[camera].correlation;
      twist = std::max(twist,
                       pose_error(hypotheses[index].pose, hypotheses[alone[i].front()].pose, centre).degrees);
      const Vec3 source = source_position(cameras[camera]);
      rays.push_back({source, normalized(hypotheses[index].pose * centre - source)});
    }
    const Vec3 meeting = closest_point(rays, matcher.focus());
    for (const Ray& ray : rays) gap = std::max(gap, 2 * norm(cross(ray.direction, meeting - ray.origin)));
    disagreements[i] = {gap, 1 - together / std::max(apart, 0.01), twist};
  }
  return disagreements;
}

}  // namespace bonetrack
