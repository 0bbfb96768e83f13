#include "libtracker/registration/descent.h"

#include <algorithm>

namespace bonetrack {
namespace {

void keep_best(std::vector<Candidate>& candidates, std::size_t keep, const Vec3& centre, const Shape& shape,
               double apart_mm) {
  struct Axis {
    Vec3 middle, one_end, other_end;
  };
  const auto are_within = [&](const Vec3& a, const Vec3& b, double mm) {
    const Vec3 apart = apparent_translation(a, b, shape);
    return dot(apart, apart) < mm * mm;
  };
  const Vec3 half = shape.half_extents.x * shape.axes[0];
  // One shaft matches at every roll, which must not crowd out other places.
  const double together_mm = 0.12 * shape.length_mm;
  const std::ptrdiff_t crowd = keep >= 12
                                   ? std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(keep) / 16, 3)
                                   : std::ssize(candidates);
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::merit);
  std::vector<Candidate> kept;
  std::vector<Axis> axes;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == keep) break;
    const Pose& pose = candidate.pose;
    const Axis own{pose * centre, pose * (centre + half), pose * (centre - half)};
    bool is_new = true;
    std::ptrdiff_t close = 0;
    for (std::size_t i = 0; i < kept.size() && is_new; ++i) {
      is_new = !are_within(axes[i].middle, own.middle, apart_mm) ||
               pose_distance(kept[i].pose, pose, centre, shape) >= apart_mm;
      if (are_within(axes[i].one_end, own.one_end, together_mm) &&
          are_within(axes[i].other_end, own.other_end, together_mm))
        ++close;
    }
    if (!is_new || close >= crowd) continue;
    kept.push_back(candidate);
    axes.push_back(own);
  }
  candidates = std::move(kept);
}

}  // namespace

PoseError apparent_error(const Pose& a, const Pose& b, const Vec3& centre, const Shape& shape) {
  return {norm(apparent_translation(b * centre, a * centre, shape)), pose_error(a, b, centre).degrees};
}

double pose_distance(const Pose& a, const Pose& b, const Vec3& centre, const Shape& shape) {
  const Vec3 translation = apparent_translation(b * centre, a * centre, shape);
  // The chord of the rotation between them, from the trace.
  const double chord_squared = 3 - dot(a.rotation[0], b.rotation[0]) - dot(a.rotation[1], b.rotation[1]) -
                               dot(a.rotation[2], b.rotation[2]);
  return std::sqrt(dot(translation, translation) +
                   std::max(chord_squared, 0.0) * shape.radius_mm * shape.radius_mm);
}

void link_hypotheses(const Matcher& matcher, std::span<Hypothesis> hypotheses, std::span<const int> leaders,
                     const NestedVolumes& nested_volumes) {
  const auto centre_of = [&](const Hypothesis& one) {
    return one.pose * matcher.trial().bones[one.bone].centre;
  };
  const auto reach_of = [&](const Hypothesis& one) {
    return norm(matcher.models().shape(one.bone).half_extents);
  };
  std::vector<Vec3> sources;
  for (const View& view : matcher.trial().views) sources.push_back(source_position(view.camera));
  std::vector<std::pair<Vec3, double>> balls(hypotheses.size());
  for (const int leader : leaders)
    balls[leader] = {centre_of(hypotheses[leader]), reach_of(hypotheses[leader])};
  std::vector<Vec3> rays(sources.size());
  for (Hypothesis& hypothesis : hypotheses) {
    if (hypothesis.role == Role::kContext) continue;
    std::ranges::transform(sources, rays.begin(), [centre = centre_of(hypothesis)](const Vec3& source) {
      return normalized(centre - source);
    });
    const auto may_overlap = [&, own = reach_of(hypothesis)](int leader) {
      const auto& [centre, reach] = balls[leader];
      bool is_near = false;
      for (std::size_t view = 0; view < rays.size() && !is_near; ++view)
        is_near = norm(cross(rays[view], centre - sources[view])) < own + reach;
      return is_near;
    };
    const auto is_unrelated = [&](int leader) {
      const Hypothesis& other = hypotheses[leader];
      return other.slot == hypothesis.slot && other.bone != hypothesis.bone &&
             !nested_volumes.contains({other.bone, hypothesis.bone}) &&
             !nested_volumes.contains({hypothesis.bone, other.bone});
    };
    for (const int leader : leaders) {
      const auto holds_it = [&](int whole) {
        return nested_volumes.contains({hypotheses[leader].bone, hypotheses[whole].bone}) &&
               is_unrelated(whole);
      };
      if (is_unrelated(leader) && may_overlap(leader) &&
          (nested_volumes.empty() || std::ranges::none_of(leaders, holds_it)))
        hypothesis.others.push_back(leader);
    }
  }
}

void run_stage(Matcher& matcher, std::span<HypothesisSet> hypothesis_sets,
               const NestedVolumes& nested_volumes, const Refinement& refinement, std::size_t keep) {
  const int level = refinement.level;
  const auto takes_part = [&](const HypothesisSet& hypothesis_set, const Candidate& candidate) {
    return hypothesis_set.role != Role::kContext &&
           level <= std::min(candidate.first_level, matcher.models().coarsest_level(hypothesis_set.bone));
  };
  std::vector<Hypothesis> hypotheses;
  std::vector<int> leaders;
  for (const HypothesisSet& hypothesis_set : hypothesis_sets) {
    for (const Candidate& candidate : hypothesis_set.candidates) {
      const bool leads = &candidate == &hypothesis_set.candidates.front();
      const bool active = takes_part(hypothesis_set, candidate);
      if (leads) leaders.push_back(static_cast<int>(hypotheses.size()));
      if (leads || active)
        hypotheses.push_back(
            hypothesis_set.hypothesis(candidate, active ? hypothesis_set.role : Role::kContext));
    }
  }
  if (std::ranges::all_of(hypotheses,
                          [](const Hypothesis& hypothesis) { return hypothesis.role == Role::kContext; }))
    return;
  link_hypotheses(matcher, hypotheses, leaders, nested_volumes);
  matcher.refine(hypotheses, refinement);

  auto next = hypotheses.begin();
  for (HypothesisSet& hypothesis_set : hypothesis_sets) {
    if (hypothesis_set.candidates.empty()) continue;
    std::vector<Candidate> refined;
    std::vector<Candidate> waiting;
    for (const Candidate& candidate : hypothesis_set.candidates) {
      if (takes_part(hypothesis_set, candidate)) {
        refined.push_back({.pose = next->pose, .match = next->match, .parallax = next->parallax});
        ++next;
      } else {
        waiting.push_back(candidate);
        if (&candidate == &hypothesis_set.candidates.front()) ++next;
      }
    }
    keep_best(refined, keep, matcher.trial().bones[hypothesis_set.bone].centre,
              matcher.models().shape(hypothesis_set.bone), 0.7 * matcher.models().pixel_mm(level));
    refined.insert(refined.end(), waiting.begin(), waiting.end());
    hypothesis_set.candidates = std::move(refined);
  }
}

}  // namespace bonetrack
