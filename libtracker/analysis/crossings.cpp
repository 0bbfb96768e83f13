#include "libtracker/analysis/crossings.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "libtracker/base/statistics.h"

namespace bonetrack {

namespace {

/// Above the threshold, or below it for a falling crossing, so that every crossing rises.
struct Heights {
  std::vector<double> all{};
  std::vector<double> trusted{};
  std::vector<int> samples{};  ///< Of the trusted ones.
};

Heights heights_of(const Signal& signal, double threshold, bool rising) {
  Heights heights;
  for (int sample = 0; sample < std::ssize(signal.curve.values); ++sample) {
    const double height =
        heights.all.emplace_back((rising ? 1 : -1) * (signal.curve.values[sample] - threshold));
    if (!std::isfinite(height) || signal.is_suspect_at(signal.frame_of(sample))) continue;
    heights.trusted.push_back(height);
    heights.samples.push_back(sample);
  }
  return heights;
}

}  // namespace

Crossings crossings_of(const Signal& signal, double threshold, bool rising, double least_frames) {
  constexpr double kClearShareOfRange = 0.05;
  constexpr double kLongestNoiseFrames = 5;
  const auto [all, heights, samples] = heights_of(signal, threshold, rising);
  std::array<std::vector<double>, 2> sides;
  for (const double height : heights) sides[height >= 0 ? 1 : 0].push_back(height);
  if (sides[0].empty() || sides[1].empty()) return {};
  // A threshold just above a resting level, as a force's is, leaves little room on that side.
  const double band = kClearShareOfRange * (std::ranges::max(heights) - std::ranges::min(heights));
  const double low = std::max(-band, 0.5 * median(sides[0]));
  const double high = std::min(band, 0.5 * median(sides[1]));

  Crossings found;
  bool is_armed = false;
  std::size_t last_below = 0;
  for (std::size_t at = 0; at < heights.size(); ++at) {
    const bool was_armed = std::exchange(is_armed, is_armed || heights[at] <= low);
    if (heights[at] < 0 && was_armed && at > last_below + 1 && heights[last_below] < 0 &&
        static_cast<double>(at - last_below) * signal.frames_per_sample > kLongestNoiseFrames)
      found.slight.push_back(signal.frame_of(samples[last_below]));
    if (heights[at] < 0) last_below = at;
    if (!is_armed || heights[at] < high) continue;
    is_armed = false;
    const double share = heights[last_below] / (heights[last_below] - heights[last_below + 1]);
    const double frame = signal.frame_of(samples[last_below] + share);
    if (samples[last_below + 1] > samples[last_below] + 1) {
      found.hidden.push_back(signal.frame_of(samples[last_below]));
    } else if (found.frames.empty() || frame - found.frames.back() >= least_frames) {
      found.frames.push_back(frame);
    }
  }
  // The suspect samples at either end have no trusted one beyond them.
  if (heights.front() >= 0 &&
      std::any_of(all.begin(), all.begin() + samples.front(), [&](double height) { return height <= low; }))
    found.hidden.insert(found.hidden.begin(), signal.frame_of(0));
  if (heights.back() < 0 &&
      std::any_of(all.begin() + samples.back(), all.end(), [&](double height) { return height >= high; }))
    found.hidden.push_back(signal.frame_of(samples.back()));
  return found;
}

}  // namespace bonetrack
