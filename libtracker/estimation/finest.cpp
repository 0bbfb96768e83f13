#include "libtracker/estimation/finest.h"

#include "libtracker/registration/hausdorff.h"

namespace bonetrack {

void refine_finest(Matcher& matcher, std::span<Hypothesis> hypotheses, Cost cost, double parallax_spring) {
  const MatchCost stated = cost == Cost::kZncc ? MatchCost::kZncc : MatchCost::kGradient;
  matcher.refine(hypotheses, {.max_steps = 8,
                              .converged_pixels = 0.06,
                              .with_linearisations = true,
                              .parallax_spring = parallax_spring,
                              .cost = cost == Cost::kAuto ? MatchCost::kByKind : stated,
                              .robust = true});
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
