#pragma once

#include <cmath>

#include "libtracker/scene/curve.h"

namespace bonetrack {

/// A curve whose samples need not lie on the trial's frames.
struct Signal {
  Curve curve{};
  std::vector<double> suspect{};  ///< Empty, or 1 for each sample that rests on a suspect pose.
  double first_frame = 0;
  double frames_per_sample = 1;

  [[nodiscard]] double frame_of(double sample) const { return first_frame + sample * frames_per_sample; }
  [[nodiscard]] double sample_of(double frame) const { return (frame - first_frame) / frames_per_sample; }
  /// On the line between the two nearest samples; NaN where either is, and past the ends.
  [[nodiscard]] double at(double frame) const { return between(curve.values, sample_of(frame)); }
  [[nodiscard]] bool is_suspect_at(double frame) const { return between(suspect, sample_of(frame)) > 0; }

 private:
  static double between(const std::vector<double>& values, double sample) {
    // A clock that is stated in single precision must not miss its own samples.
    if (std::abs(sample - std::round(sample)) < 1e-3) sample = std::round(sample);
    if (!(sample >= 0 && sample <= static_cast<double>(values.size()) - 1)) return kNoValue;
    const auto below = static_cast<std::size_t>(sample);
    const double past = sample - std::floor(sample);
    return past == 0 ? values[below] : (1 - past) * values[below] + past * values[below + 1];
  }
};

}  // namespace bonetrack
