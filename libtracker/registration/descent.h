#pragma once

#include <set>

#include "libtracker/registration/matcher.h"

namespace bonetrack {

struct Candidate {
  Pose pose{};
  Match match{};
  int first_level = 1 << 30;  ///< It sits out the levels coarser than this.
  double parallax = 0;        ///< See Hypothesis.

  [[nodiscard]] double merit() const { return match.merit(); }
};

/// The rival poses of one bone in one frame, the most likely first.
struct HypothesisSet {
  int bone = 0;
  int slot = 0;
  std::vector<Candidate> candidates{};
  Role role = Role::kMoving;
  Displacement displacement{};
  Ties ties{};

  [[nodiscard]] Hypothesis hypothesis(const Candidate& candidate, Role as) const {
    return {.bone = bone,
            .slot = slot,
            .pose = candidate.pose,
            .role = as,
            .displacement = displacement,
            .ties = ties,
            .parallax = candidate.parallax,
            .match = candidate.match};
  }
};

/// Pairs of (part, whole): bones of which the first is contained in the second.
using NestedVolumes = std::set<std::pair<int, int>>;

/// Gives each hypothesis the `leaders` of its slot that may overlap it as its others. Nested volumes show the
/// same tissue, so they are not subtracted for each other, nor both for a third.
void link_hypotheses(const Matcher& matcher, std::span<Hypothesis> hypotheses, std::span<const int> leaders,
                     const NestedVolumes& nested_volumes);

/// Refines the candidates of all sets in one batch, each seeing the leaders of the others. Candidates
/// that meet become one, and the best `keep` stay, sorted. A bone that is too small for the level is left as
/// it is.
void run_stage(Matcher& matcher, std::span<HypothesisSet> hypothesis_sets,
               const NestedVolumes& nested_volumes, const Refinement& refinement, std::size_t keep);

/// `pose_error`, with the translation as it shows; see Shape::lone_source.
PoseError apparent_error(const Pose& a, const Pose& b, const Vec3& centre, const Shape& shape);
/// The same between two points.
inline Vec3 apparent_translation(const Vec3& from, const Vec3& to, const Shape& shape) {
  if (!shape.lone_source) return to - from;
  const Vec3 ray = 0.5 * (from + to) - *shape.lone_source;
  return to - from -
         (1 - std::min(shape.radius_mm / norm(ray), 1.0)) * dot(to - from, ray) / dot(ray, ray) * ray;
}
/// How far apart two poses put a bone's points, in mm, likewise.
double pose_distance(const Pose& a, const Pose& b, const Vec3& centre, const Shape& shape);

}  // namespace bonetrack
