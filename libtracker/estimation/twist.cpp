#include "libtracker/estimation/twist.h"

#include <algorithm>

namespace bonetrack {

std::vector<std::optional<double>> twists_of(Matcher& matcher, std::vector<Hypothesis> hypotheses,
                                             double slope_removed) {
  constexpr float kLeastShare = 0.2F;
  std::vector<std::optional<double>> twists(hypotheses.size());
  std::vector<std::vector<std::size_t>> alone(twists.size());
  for (std::size_t i = 0; i < twists.size(); ++i) {
    const Hypothesis joint = hypotheses[i];
    hypotheses[i].role = Role::kContext;
    for (int camera = 0; joint.role == Role::kMoving && camera < std::ssize(joint.linearisations); ++camera) {
      if (joint.linearisations[camera].share < kLeastShare || joint.linearisations.size() < 2) continue;
      alone[i].push_back(hypotheses.size());
      hypotheses.emplace_back(joint).only_camera = camera;
      hypotheses.back().ties = nullptr;
    }
  }
  if (hypotheses.size() == twists.size()) return twists;
  matcher.refine(hypotheses, {.level = matcher.models().choice_level(),
                              .max_steps = 8,
                              .converged_pixels = 0.1,
                              .slope_removed = slope_removed});
  for (std::size_t i = 0; i < twists.size(); ++i) {
    for (std::size_t k = 1; k < alone[i].size(); ++k)
      twists[i] =
          std::max(twists[i].value_or(0),
                   pose_error(hypotheses[alone[i][k]].pose, hypotheses[alone[i].front()].pose, {}).degrees);
  }
  return twists;
}

}  // namespace bonetrack
