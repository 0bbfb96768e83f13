#include "libtracker/io/tracks/repeated_poses.h"

#include <algorithm>

namespace bonetrack {
namespace {

/// Whether the pose at `frame` continues the motion of the two frames beside it, towards `side`. If not, it
/// is a filler such as the identity.
bool continues_motion(const Track& track, int frame, int side) {
  const int beyond = frame + 2 * side;
  if (beyond < 0 || beyond >= std::ssize(track) || !track[frame + side] || !track[beyond]) return true;
  const PoseError step = pose_error(*track[frame], *track[frame + side], {});
  const PoseError next = pose_error(*track[frame + side], *track[beyond], {});
  constexpr double kJump = 10;
  return next.mm == 0 || step.mm <= kJump * next.mm;
}

}  // namespace

std::vector<int> repeated_frames(const Track& track) {
  const auto first_pose = std::ranges::find_if(track, [](const auto& pose) { return pose.has_value(); });
  if (std::ranges::all_of(track, [&](const auto& pose) { return !pose || pose == *first_pose; })) return {};
  std::vector<int> frames;
  const int count = static_cast<int>(track.size());
  for (int first = 0, last = 0; first < count; first = ++last) {
    while (track[first] && last + 1 < count && track[last + 1] == track[first]) ++last;
    if (last == first) continue;
    // Before the tracked frames their first pose is copied, and after them their last.
    const bool leads = first == first_pose - track.begin();
    const int original = leads ? last : first;
    const bool tracked = continues_motion(track, original, leads ? 1 : -1);
    for (int frame = first; frame <= last; ++frame) {
      if (frame != original || !tracked) frames.push_back(frame);
    }
  }
  return frames;
}

}  // namespace bonetrack
