#include "libtracker/estimation/score.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr int kBonesOfOneCt = 3;

/// Student's tails: what is twice as far off is only a few times less likely.
double heavy_tailed(double deviations) {
  return std::log1p(deviations * deviations);
}

/// That of its best joint, since the neighbour at another may be the one that is wrong. Unlisted bone is
/// placed from the listed, and so follows it to a wrong place too: it counts only for half.
double joint_cost(const Skeleton& skeleton, const Posture& posture, int piece, const Pose& pose,
                  const FitLimits& limits) {
  std::optional<double> least;
  std::optional<double> least_of_listed;
  for (const Joint& joint : skeleton.joints(piece)) {
    if (posture[joint.other].candidates.empty()) continue;
    const PoseError bend =
        pose_error(posture[joint.other].candidates.front().pose * joint.other_from_own, pose, joint.point);
    const double width = skeleton.joint_width_mm(piece, joint);
    const double unusual = heavy_tailed(bend.mm / (limits.joint_gap_widths * width)) +
                           heavy_tailed(bend.degrees / limits.joint_degrees);
    // A joint may bend a long way, but its bones stay near each other.
    const double cost =
        std::min(unusual, limits.joint_cost) + heavy_tailed(bend.mm / skeleton.size_mm(joint.other));
    least = std::min(least.value_or(cost), cost);
    if (skeleton.kind(joint.other) != PieceKind::kUnreported)
      least_of_listed = std::min(least_of_listed.value_or(cost), cost);
  }
  if (least && least_of_listed && skeleton.kind(piece) == PieceKind::kListed)
    return (*least + *least_of_listed) / 2;
  return least.value_or(0);
}

/// For a bone of which no CT tells. Bones lie beside each other; and where several have the same rotation,
/// they were cropped from one CT and have kept its axes.
double company_cost(const Skeleton& skeleton, const Posture& posture, int piece, const Pose& pose,
                    const FitLimits& limits) {
  std::vector<int> others = skeleton.order();
  std::erase_if(others, [&](int other) { return other == piece || posture[other].candidates.empty(); });
  const auto pose_of = [&](int other) { return posture[other].candidates.front().pose; };
  const auto degrees_between = [](const Pose& a, const Pose& b) { return pose_error(a, b, {}).degrees; };
  double apart = others.empty() ? 0 : limits.company_cost;
  std::optional<double> rotated;
  for (const int other : others) {
    const double reach = (skeleton.shape(piece).length_mm + skeleton.shape(other).length_mm) / 2;
    const double distance = norm(pose * skeleton.centre(piece) - pose_of(other) * skeleton.centre(other));
    apart = std::min(apart, 2 * heavy_tailed(std::max(2 * (distance / reach - 1), 0.0)));
    const auto is_aligned = [&](int third) {
      return degrees_between(pose_of(other), pose_of(third)) < 2 * limits.joint_degrees;
    };
    if (std::ranges::count_if(others, is_aligned) < kBonesOfOneCt) continue;
    rotated = std::min(rotated.value_or(limits.company_cost),
                       heavy_tailed(degrees_between(pose, pose_of(other)) / (2 * limits.joint_degrees)));
  }
  return apart + rotated.value_or(0);
}

}  // namespace

double image_score(double merit, const FitLimits& limits) {
  return limits.image_weight * std::log(std::max(merit, 0.01));
}

double motion_cost(const Skeleton& skeleton, int piece, const Pose& pose, const Expectation& expectation,
                   const FitLimits& limits) {
  if (expectation.poses.empty()) return 0;
  double least = expectation.is_sure ? limits.sure_leap_cost : limits.leap_cost;
  if (expectation.is_doubted) least = limits.doubted_leap_cost + expectation.lead;
  for (const Pose& expected : expectation.poses)
    least = std::min(least, 2 * heavy_tailed(skeleton.lengths_between(piece, expected, pose) /
                                             expectation.spread_lengths));
  return least;
}

double place_cost(const Skeleton& skeleton, const Posture& posture, int piece, const Candidate& candidate,
                  const FitLimits& limits) {
  double inside = 0;
  for (const int other : skeleton.order()) {
    if (!posture[other].candidates.empty())
      inside += skeleton.overlap(piece, candidate.pose, other, posture[other].candidates.front().pose);
  }
  return (skeleton.joints(piece).empty() ? company_cost : joint_cost)(skeleton, posture, piece,
                                                                      candidate.pose, limits) +
         limits.overlap_cost * std::clamp(inside - limits.free_overlap, 0.0, 1.0) +
         parallax_cost(skeleton, candidate, limits);
}

double parallax_cost(const Skeleton& skeleton, const Candidate& candidate, const FitLimits& limits) {
  return 0.5 * heavy_tailed(candidate.parallax / (limits.parallax_pixels * skeleton.pixel_mm()));
}

double disagreement_cost(double pixels, const FitLimits& limits) {
  return std::min(2 * heavy_tailed(pixels / limits.usual_disagreement_pixels), limits.disagreement_cost);
}

Ties ties_of(const Skeleton& skeleton, std::span<const HypothesisSet> posture, int piece,
             const FitLimits& limits) {
  const bool is_listed = skeleton.kind(piece) != PieceKind::kUnreported;
  std::vector<Tie> ties;
  for (const Joint& joint : skeleton.joints(piece)) {
    const std::vector<Candidate>& others = posture[joint.other].candidates;
    if (others.empty() || (is_listed && skeleton.kind(joint.other) == PieceKind::kUnreported)) continue;
    const double share = is_listed ? limits.tie_slack : limits.unlisted_tie_slack;
    ties.push_back({others.front().pose * joint.other_from_own,
                    joint.point,
                    {share * limits.joint_gap_widths * skeleton.joint_width_mm(piece, joint),
                     share * limits.joint_degrees}});
  }
  const double weight = is_listed ? limits.tie_weight : limits.unlisted_tie_weight;
  if (ties.empty()) return nullptr;
  for (Tie& tie : ties) tie.weight = weight * limits.pixels_per_sample / static_cast<double>(ties.size());
  return std::make_shared<const std::vector<Tie>>(std::move(ties));
}

bool are_rivals(const Skeleton& skeleton, int piece, const Pose& a, const Pose& b, const FitLimits& limits) {
  return !apparent_error(a, b, skeleton.centre(piece), skeleton.shape(piece))
              .within(limits.rival_pixels * skeleton.pixel_mm(), limits.rival_degrees);
}

}  // namespace bonetrack
