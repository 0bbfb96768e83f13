#include "libtracker/analysis/cycles.h"

#include <algorithm>

#include "libtracker/base/statistics.h"

namespace bonetrack {

FoundCycles cycles_between(std::span<const double> starts, std::span<const double> ends) {
  FoundCycles found;
  for (std::size_t index = 0; index < starts.size(); ++index) {
    const bool is_last = index + 1 == starts.size();
    if (!is_last && starts[index + 1] == starts[index]) continue;
    const auto end = std::ranges::upper_bound(ends, starts[index]);
    if (end != ends.end() && (is_last || *end <= starts[index + 1])) {
      found.cycles.push_back({starts[index], *end});
    } else if (!is_last) {
      found.unfinished.push_back(starts[index]);
    }
  }
  return found;
}

double usual_length(std::span<const Cycle> cycles) {
  std::vector<double> lengths;
  for (const Cycle& cycle : cycles) lengths.push_back(cycle.length());
  // Of two that differ, the longer has lost an event, unless the shorter is far too short to be a cycle.
  const double shortest = median(lengths, QuantileMethod::kHigher) / 5;
  std::erase_if(lengths, [&](double length) { return length < shortest; });
  return median(lengths, QuantileMethod::kLower);
}

CycleCurve normalised(const Signal& signal, const Cycle& cycle, int points) {
  CycleCurve curve{.deviation = std::vector(points, kNoValue)};
  for (int point = 0; point < points; ++point) {
    const double frame = std::lerp(cycle.from, cycle.to, point / (points - 1.0));
    const bool has_value = std::isfinite(signal.at(frame));
    curve.mean.push_back(has_value ? signal.at(frame) : kNoValue);
    curve.count.push_back(has_value ? 1 : 0);
    curve.suspect.push_back(has_value && signal.is_suspect_at(frame) ? 1 : 0);
    curve.missing.push_back(has_value ? 0 : 1);
  }
  return curve;
}

double longest_gap(const Signal& signal, const Cycle& cycle, bool keeps_suspect) {
  const std::vector<double>& values = signal.curve.values;
  const double from = signal.sample_of(cycle.from);
  const double to = signal.sample_of(cycle.to);
  double longest = 0;
  // Each sample stands for the time to halfway to its neighbours.
  double covered = from;
  for (double sample = std::max(std::round(from), 0.0);
       sample <= std::min(std::round(to), static_cast<double>(values.size()) - 1); ++sample) {
    const double frame = signal.frame_of(sample);
    if (!std::isfinite(signal.at(frame)) || (!keeps_suspect && signal.is_suspect_at(frame))) continue;
    longest = std::max(longest, sample - 0.5 - covered);
    covered = sample + 0.5;
  }
  return std::max(longest, to - covered) / (to - from);
}

CycleCurve mean_of(std::span<const CycleCurve> parts) {
  CycleCurve all;
  for (std::size_t point = 0; point < parts.front().mean.size(); ++point) {
    int count = 0;
    int suspect = 0;
    int missing = 0;
    double sum = 0;
    for (const CycleCurve& part : parts) {
      suspect += part.suspect[point];
      missing += part.missing[point];
      if (part.count[point] == 0) continue;
      ++count;
      sum += part.mean[point];
    }
    const double mean = count > 0 ? sum / count : kNoValue;
    double squares = 0;
    for (const CycleCurve& part : parts)
      squares += part.count[point] > 0 ? std::pow(part.mean[point] - mean, 2) : 0;
    all.mean.push_back(mean);
    all.deviation.push_back(count > 1 ? std::sqrt(squares / (count - 1)) : kNoValue);
    all.count.push_back(count);
    all.suspect.push_back(suspect);
    all.missing.push_back(missing);
  }
  return all;
}

}  // namespace bonetrack
