#include "libtracker/scene/track.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

struct Key {
  int frame = 0;
  Pose pose{};
};

/// The first key from `frame` on in the direction `step`.
std::optional<Key> next_key(const Track& track, int frame, int step) {
  const int count = static_cast<int>(track.size());
  for (frame = step < 0 ? std::min(frame, count - 1) : std::max(frame, 0); frame >= 0 && frame < count;
       frame += step) {
    if (const auto& pose = track[frame]) return Key{frame, *pose};
  }
  return std::nullopt;
}

Vec3 velocity(const Key& from, const Key& to, const Vec3& centre) {
  return (to.pose * centre - from.pose * centre) / (to.frame - from.frame);
}

/// The curve from `before` to `after`. The outer two are their neighbours, or themselves at a track's end.
Pose between(const Key& earlier, const Key& before, const Key& after, const Key& later, int frame,
             const Vec3& centre) {
  const double span = after.frame - before.frame;
  const Vec3 leaving = span * velocity(earlier, after, centre);
  const Vec3 arriving = span * velocity(before, later, centre);
  const double s = (frame - before.frame) / span;
  const Motion whole = motion_between(before.pose, after.pose, centre);
  const Vec3 shift = s * s * (3 - 2 * s) * whole.translation_mm + s * (s - 1) * (s - 1) * leaving +
                     s * s * (s - 1) * arriving;
  return moved(before.pose, centre, {shift, s * whole.rotation_radians});
}

}  // namespace

std::optional<Pose> pose_at(const Track& track, int frame, const Vec3& centre) {
  const std::optional<Key> before = next_key(track, frame, -1);
  const std::optional<Key> after = next_key(track, frame, 1);
  if (!before) return after ? std::optional(after->pose) : std::nullopt;
  if (!after || before->frame == frame) return before->pose;
  return between(next_key(track, before->frame - 1, -1).value_or(*before), *before, *after,
                 next_key(track, after->frame + 1, 1).value_or(*after), frame, centre);
}

Track interpolated(const Track& track, const Vec3& centre) {
  Track result = track;
  std::optional<Key> before = next_key(track, 0, 1);
  if (!before) return result;
  std::fill_n(result.begin(), before->frame, before->pose);
  Key earlier = *before;
  // Gap by gap, since `pose_at` would search a long gap again for each of its frames.
  for (std::optional<Key> after = next_key(track, before->frame + 1, 1); after;) {
    const std::optional<Key> later = next_key(track, after->frame + 1, 1);
    for (int frame = before->frame + 1; frame < after->frame; ++frame)
      result[frame] = between(earlier, *before, *after, later.value_or(*after), frame, centre);
    earlier = *std::exchange(before, std::exchange(after, later));
  }
  std::fill(result.begin() + before->frame, result.end(), before->pose);
  return result;
}

std::pair<int, int> posed_range(const Tracks& tracks) {
  std::pair<int, int> range{INT_MAX, -1};
  for (const Track& track : tracks) {
    for (int frame = 0; frame < std::ssize(track); ++frame) {
      if (track[frame]) range = {std::min(range.first, frame), std::max(range.second, frame)};
    }
  }
  if (range.second < 0) throw InputError("there is no pose in these frames and bones");
  return range;
}

}  // namespace bonetrack
