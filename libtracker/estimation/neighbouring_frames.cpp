#include "libtracker/estimation/neighbouring_frames.h"

#include <algorithm>
#include <numeric>

namespace bonetrack {

std::optional<Plan> widened(const Plan& plan, int reach, int frame_count) {
  const auto [low, high] = std::ranges::minmax(plan.frames);
  const int first = std::max(low - reach, 0);
  const int count = std::min(high + reach + 1, frame_count) - first;
  if (count == std::ssize(plan.frames)) return std::nullopt;
  Plan wide = plan;
  wide.frames.resize(count);
  std::iota(wide.frames.begin(), wide.frames.end(), first);
  if (plan.step() < 0) std::ranges::reverse(wide.frames);
  return wide;
}

void narrow(TrackResult& result, const Plan& plan) {
  const auto [low, high] = std::ranges::minmax(plan.frames);
  const auto is_borrowed = [low = low, high = high](int frame) { return frame < low || frame > high; };
  std::erase_if(result.poses, [&](const PoseReport& report) { return is_borrowed(report.frame); });
  for (Track& track : result.tracks) {
    for (int frame = 0; frame < std::ssize(track); ++frame) {
      if (is_borrowed(frame)) track[frame].reset();
    }
  }
}

}  // namespace bonetrack
