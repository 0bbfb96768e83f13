#include "libtracker/analysis/smooth.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/butterworth.h"
#include "libtracker/base/error.h"
#include "libtracker/geometry/rotations.h"

namespace bonetrack {
namespace {

void check(const SmoothOptions& options) {
  if (!(options.frame_rate > 0 && std::isfinite(options.frame_rate)))
    throw InputError("smoothing needs the frame rate");
  if (!(options.cutoff_hz > 0 && options.cutoff_hz < options.frame_rate / 2)) {
    throw InputError(
        fmt::format("the cutoff is {:g} Hz, and must lie between 0 and half the frame rate, {:g} Hz",
                    options.cutoff_hz, options.frame_rate / 2));
  }
  if (options.order < 1 || options.order > kGreatestFilterOrder)
    throw InputError(fmt::format("the filter's order must be 1 to {}", kGreatestFilterOrder));
  if (options.longest_gap < 0) throw InputError("the longest gap to fill cannot be negative");
}

/// Every frame of `stretch` has a pose. Quaternions have no jumps and no gimbal lock, as angles do.
void filter_stretch(std::span<std::optional<Pose>> stretch, const Vec3& centre,
                    const SmoothOptions& options) {
  std::array<std::vector<double>, 7> channels;
  Quaternion quaternion{};
  for (const std::optional<Pose>& pose : stretch) {
    quaternion = quaternion_near(pose->rotation, quaternion);
    const Vec3 place = *pose * centre;
    for (int i = 0; i < 7; ++i) channels[i].push_back(i < 4 ? quaternion[i] : place[i - 4]);
  }
  for (std::vector<double>& channel : channels)
    channel = butterworth(channel, options.cutoff_hz / options.frame_rate, options.order);
  for (std::size_t i = 0; i < stretch.size(); ++i) {
    const Mat3 rotation = rotation_from({channels[0][i], channels[1][i], channels[2][i], channels[3][i]});
    stretch[i] = Pose{rotation, Vec3{channels[4][i], channels[5][i], channels[6][i]} - rotation * centre};
  }
}

}  // namespace

Track with_gaps_filled(const Track& track, const Vec3& centre, int longest_gap) {
  Track filled = track;
  int last_key = -1;
  for (int frame = 0; frame < std::ssize(track); ++frame) {
    if (!track[frame]) continue;
    if (last_key >= 0 && frame - last_key - 1 <= longest_gap) {
      for (int gap = last_key + 1; gap < frame; ++gap) filled[gap] = pose_at(track, gap, centre);
    }
    last_key = frame;
  }
  return filled;
}

Track smoothed(const Track& track, const Vec3& centre, const SmoothOptions& options) {
  check(options);
  Track result = with_gaps_filled(track, centre, options.longest_gap);
  for (auto first = result.begin(); first != result.end();) {
    const auto end = std::find(first, result.end(), std::nullopt);
    if (end - first > 2) filter_stretch({first, end}, centre, options);
    first = end == result.end() ? end : end + 1;
  }
  return result;
}

}  // namespace bonetrack
