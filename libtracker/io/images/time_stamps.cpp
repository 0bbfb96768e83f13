#include "libtracker/io/images/time_stamps.h"

#include <algorithm>
#include <cmath>

#include "libtracker/io/input/limits.h"

namespace bonetrack {

std::vector<std::int64_t> numbers_from_times(std::span<const double> times, double resolution) {
  if (times.size() < 2) return std::vector<std::int64_t>(times.size());
  std::vector<double> steps;
  for (std::size_t index = 1; index < times.size(); ++index) steps.push_back(times[index] - times[index - 1]);
  std::vector<double> sorted = steps;
  std::ranges::sort(sorted);
  const double median = sorted[(sorted.size() - 1) / 2];
  const double mean = (times.back() - times.front()) / static_cast<double>(steps.size());
  // Rounding makes steps of one and of two ticks out of an even rate; the mean then tells them from a gap.
  constexpr double kLongStep = 1.6;
  const auto is_gap = [&](double step) {
    return step > kLongStep * median && (step > median + resolution || step > kLongStep * mean);
  };
  double usual = 0;
  const auto even = std::ranges::count_if(steps, [&](double step) { return !is_gap(step); });
  for (const double step : steps) usual += is_gap(step) ? 0 : step / static_cast<double>(even);
  std::vector<std::int64_t> numbers{0};
  for (const double step : steps) {
    const double frames = is_gap(step) && usual > 0 ? std::clamp(step / usual, 1.0, 1.0 * kMaxFrames) : 1;
    numbers.push_back(numbers.back() + std::llround(frames));
  }
  return numbers;
}

}  // namespace bonetrack
