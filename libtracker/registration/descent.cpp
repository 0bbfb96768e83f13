#include "libtracker/registration/descent.h"

#include <algorithm>

namespace bonetrack {
namespace {

void keep_best(std::vector<Candidate>& candidates, std::size_t keep, const Vec3& centre, const Shape& shape,
               double apart_mm) {
  // One shaft matches at every roll, which must not crowd out other places.
  const auto lie_together = [&](const Pose& a, const Pose& b) {
    const Vec3 half = shape.half_extents.x * shape.axes[0];
    return std::max(norm(a * (centre + half) - b * (centre + half)),
                    norm(a * (centre - half) - b * (centre - half))) < 0.12 * shape.length_mm;
  };
  const std::ptrdiff_t crowd = keep >= 12
                                   ? std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(keep) / 16, 3)
                                   : std::ssize(candidates);
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::merit);
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    const auto is_same = [&](const Candidate& better) {
      return pose_distance(better.pose, candidate.pose, centre, shape) < apart_mm;
    };
    const auto is_close = [&](const Candidate& better) { return lie_together(better.pose, candidate.pose); };
    if (kept.size() < keep && std::ranges::none_of(kept, is_same) &&
        std::ranges::count_if(kept, is_close) < crowd)
      kept.push_back(candidate);
  }
  candidates = std::move(kept);
}

}  // namespace

double pose_distance(const Pose& a, const Pose& b, const Vec3& centre, const Shape& shape) {
  const Vec3 shift = a * centre - b * centre;
  // The chord of the turn between them, from the trace.
  const double chord_squared = 3 - dot(a.rotation[0], b.rotation[0]) - dot(a.rotation[1], b.rotation[1]) -
                               dot(a.rotation[2], b.rotation[2]);
  return std::sqrt(dot(shift, shift) + std::max(chord_squared, 0.0) * shape.radius_mm * shape.radius_mm);
}

void link_attempts(std::span<Attempt> attempts, std::span<const int> leaders, const Kinship& kinship) {
  for (Attempt& attempt : attempts) {
    if (attempt.role == Role::kContext) continue;
    const auto is_unrelated = [&](int leader) {
      const Attempt& other = attempts[leader];
      return other.slot == attempt.slot && other.bone != attempt.bone &&
             !kinship.contains({other.bone, attempt.bone}) && !kinship.contains({attempt.bone, other.bone});
    };
    for (const int leader : leaders) {
      const auto holds_it = [&](int whole) {
        return is_unrelated(whole) && kinship.contains({attempts[leader].bone, attempts[whole].bone});
      };
      if (is_unrelated(leader) && std::ranges::none_of(leaders, holds_it)) attempt.others.push_back(leader);
    }
  }
}

void run_stage(Matcher& matcher, std::span<Contest> contests, const Kinship& kinship,
               const Refinement& refinement, std::size_t keep) {
  const int level = refinement.level;
  const auto takes_part = [&](const Contest& contest, const Candidate& candidate) {
    return contest.role != Role::kContext &&
           level <= std::min(candidate.first_level, matcher.models().coarsest_level(contest.bone));
  };
  std::vector<Attempt> attempts;
  std::vector<int> leaders;
  for (const Contest& contest : contests) {
    for (const Candidate& candidate : contest.candidates) {
      const bool leads = &candidate == &contest.candidates.front();
      const bool active = takes_part(contest, candidate);
      if (leads) leaders.push_back(static_cast<int>(attempts.size()));
      if (leads || active)
        attempts.push_back(
            {contest.bone, contest.slot, candidate.pose, active ? contest.role : Role::kContext});
    }
  }
  if (std::ranges::all_of(attempts, [](const Attempt& attempt) { return attempt.role == Role::kContext; }))
    return;
  link_attempts(attempts, leaders, kinship);
  matcher.refine(attempts, refinement);

  auto next = attempts.begin();
  for (Contest& contest : contests) {
    std::vector<Candidate> refined;
    std::vector<Candidate> waiting;
    for (const Candidate& candidate : contest.candidates) {
      if (takes_part(contest, candidate)) {
        refined.push_back({next->pose, next->match});
        ++next;
      } else {
        waiting.push_back(candidate);
        if (&candidate == &contest.candidates.front()) ++next;
      }
    }
    keep_best(refined, keep, matcher.trial().bones[contest.bone].centre, matcher.models().shape(contest.bone),
              0.7 * matcher.models().pixel_mm(level));
    refined.insert(refined.end(), waiting.begin(), waiting.end());
    contest.candidates = std::move(refined);
  }
}

}  // namespace bonetrack
