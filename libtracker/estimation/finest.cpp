#include "libtracker/estimation/finest.h"

#include "libtracker/registration/hausdorff.h"

namespace bonetrack {

void refine_finest(Matcher& matcher, std::span<Attempt> attempts, Cost cost) {
  const auto cost_of = [&](const Attempt& attempt) {
    const bool has_inside = matcher.trial().bones[attempt.bone].kind == BoneKind::kDensity;
    return cost == Cost::kZncc || (cost == Cost::kAuto && has_inside) ? MatchCost::kZncc
                                                                      : MatchCost::kGradient;
  };
  for (const MatchCost one : {MatchCost::kGradient, MatchCost::kZncc}) {
    std::vector<Role> roles;
    bool has_work = false;
    for (Attempt& attempt : attempts) {
      roles.push_back(attempt.role);
      if (cost_of(attempt) != one) attempt.role = Role::kContext;
      has_work = has_work || attempt.role != Role::kContext;
    }
    if (has_work)
      matcher.refine(attempts, {.max_steps = 8, .settled_pixels = 0.06, .with_verdicts = true, .cost = one});
    for (std::size_t i = 0; i < roles.size(); ++i) attempts[i].role = roles[i];
  }
}

std::vector<std::optional<double>> match_costs(Matcher& matcher, std::vector<Attempt> attempts, Cost cost) {
  if (cost == Cost::kHausdorff) {
    Hausdorff hausdorff(matcher);
    hausdorff.set_frame(0);
    return hausdorff.distances(attempts);
  }
  refine_finest(matcher, attempts, cost);
  std::vector<std::optional<double>> costs;
  for (const Attempt& attempt : attempts) {
    for (const kernels::Verdict& verdict : attempt.verdicts) {
      costs.push_back(verdict.pixels < 1
                          ? std::nullopt
                          : std::optional<double>(1 - verdict.correlation * std::sqrt(verdict.share)));
    }
  }
  return costs;
}

}  // namespace bonetrack
