#include "libtracker/estimation/slips.h"

#include <cmath>

#include "libtracker/base/statistics.h"

namespace bonetrack {

std::vector<bool> slips_of(std::span<const std::optional<double>> stretches, const FitLimits& limits) {
  const int count = static_cast<int>(stretches.size());
  const auto at = [&](int frame) { return frame >= 0 && frame < count ? stretches[frame] : std::nullopt; };
  const auto step_into = [&](int frame) {
    const std::optional<double> before = at(frame - 1);
    const std::optional<double> after = at(frame);
    return before && after ? std::optional(*after - *before) : std::nullopt;
  };
  std::vector<bool> slips(count);
  for (int frame = 1; frame < count; ++frame) {
    const double step = step_into(frame).value_or(0);
    if (std::abs(step) < limits.rival_pixels) continue;
    std::vector<double> around;
    for (const int other : {frame - 2, frame - 1, frame + 1, frame + 2}) {
      if (const std::optional<double> one = step_into(other)) around.push_back(std::abs(*one));
    }
    if (around.empty() || std::abs(step) < limits.slip_steps * median(around, QuantileMethod::kHigher))
      continue;
    const int outward = step > 0 ? 1 : -1;
    const int first = step > 0 ? frame : frame - 1;
    const double least = at(first - outward).value_or(0) + limits.rival_pixels / 2;
    for (int other = first; at(other).value_or(0) > least; other += outward) slips[other] = true;
  }
  return slips;
}

}  // namespace bonetrack
