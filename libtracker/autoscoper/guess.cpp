#include "libtracker/autoscoper/guess.h"

namespace bonetrack {

std::optional<Pose> guess_pose(const Track& track, int frame, int step, Guess guess, const Vec3& centre) {
  const auto key = [&](int index) {
    return index >= 0 && index < std::ssize(track) ? track[index] : std::nullopt;
  };
  const std::optional<Pose> previous = key(frame - step);
  const std::optional<Pose> earlier = key(frame - 2 * step);
  if (guess == Guess::kExtrapolate && previous && earlier) return blend(*earlier, *previous, centre, 2);
  const bool keeps_own = guess == Guess::kSpline || (guess == Guess::kCurrent && key(frame));
  return previous && !keeps_own ? previous : pose_at(track, frame, centre);
}

}  // namespace bonetrack
