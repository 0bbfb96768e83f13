#include "libtracker/estimation/frame_state.h"

#include <algorithm>

namespace bonetrack {

Standing FrameState::standing(int piece) const {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  const Candidate* leader = fit.leader(piece);
  if (leader == nullptr) return Standing::kLost;
  if (skeleton->kind(piece) == PieceKind::kHeld) return Standing::kGood;
  return histories[piece].judge(leader->match,
                                motion_cost(*skeleton, piece, leader->pose, fit.expectation(piece), *limits));
}

std::optional<double> FrameState::miss_lengths(int piece) const {
  std::optional<double> least;
  if (fit.leader(piece) == nullptr) return least;
  for (const Pose& pose : work[piece].led_to) {
    const double lengths = fit.context().skeleton->lengths_between(piece, pose, fit.leader(piece)->pose);
    least = std::min(least.value_or(lengths), lengths);
  }
  return least;
}

double FrameState::margin(int piece) const {
  const auto& [matcher, skeleton, limits, job] = fit.context();
  if (fit.leader(piece) == nullptr) return 0;
  const Pose& pose = fit.leader(piece)->pose;
  const PieceWork& own = work[piece];
  // A raw crop has look-alikes all along a spine, and one view fits them by their size, far along the ray.
  if (const std::optional<Pose> start = plan->start_of(piece, frame);
      start && skeleton->shape(piece).is_raw_crop &&
      pose_error(pose, *start, skeleton->centre(piece)).mm > skeleton->shape(piece).length_mm)
    return 0;
  if (own.told &&
      skeleton->lengths_between(piece, fit.expectation(piece).poses.front(), pose) < limits->leap_lengths)
    return kTold;
  // The wider a prediction misses, the likelier a look-alike has caught it.
  const double reach = histories[piece].is_predictable() || survey->frame_count >= kFramesOfAVideo
                           ? limits->leap_lengths
                           : limits->nearby_lengths / 2;
  double best = miss_lengths(piece).value_or(reach) < reach ? histories[piece].margin_to_inherit() : 0;
  const Measurement& old = survey->at(piece, frame);
  if (old.is_seen() && !are_rivals(*skeleton, piece, *old.pose, pose, *limits))
    best = std::max(best, old.margin);
  if (own.searched && !are_rivals(*skeleton, piece, own.searched->first, pose, *limits))
    best = std::max(best, own.searched->second);
  return best;
}

bool FrameState::awaits_key(int piece) const {
  return !histories[piece].last_pose() &&
         std::ranges::any_of(plan->frames, [&](int other) { return plan->is_hinted(piece, other); });
}

}  // namespace bonetrack
