#include "libtracker/estimation/finest.h"

#include "libtracker/registration/hausdorff.h"

namespace bonetrack {

void refine_finest(Matcher& matcher, std::span<Hypothesis> hypotheses, Cost cost) {
  const auto cost_of = [&](const Hypothesis& hypothesis) {
    const bool has_inside = matcher.trial().bones[hypothesis.bone].kind == BoneKind::kDensity;
    return cost == Cost::kZncc || (cost == Cost::kAuto && has_inside) ? MatchCost::kZncc
                                                                      : MatchCost::kGradient;
  };
  for (const MatchCost one : {MatchCost::kGradient, MatchCost::kZncc}) {
    std::vector<Role> roles;
    bool has_work = false;
    for (Hypothesis& hypothesis : hypotheses) {
      roles.push_back(hypothesis.role);
      if (cost_of(hypothesis) != one) hypothesis.role = Role::kContext;
      has_work = has_work || hypothesis.role != Role::kContext;
    }
    if (has_work)
      matcher.refine(hypotheses,
                     {.max_steps = 8, .converged_pixels = 0.06, .with_linearisations = true, .cost = one});
    for (std::size_t i = 0; i < roles.size(); ++i) hypotheses[i].role = roles[i];
  }
}

std::vector<std::optional<double>> match_costs(Matcher& matcher, std::vector<Hypothesis> hypotheses,
                                               Cost cost) {
  if (cost == Cost::kHausdorff) {
    Hausdorff hausdorff(matcher);
    hausdorff.set_frame(0);
    return hausdorff.distances(hypotheses);
  }
  refine_finest(matcher, hypotheses, cost);
  std::vector<std::optional<double>> costs;
  for (const Hypothesis& hypothesis : hypotheses) {
    for (const kernels::Linearisation& linearisation : hypothesis.linearisations) {
      costs.push_back(
          linearisation.pixels < 1
              ? std::nullopt
              : std::optional<double>(1 - linearisation.correlation * std::sqrt(linearisation.share)));
    }
  }
  return costs;
}

}  // namespace bonetrack
