#pragma once

#include "libtracker/scene/signal.h"

namespace bonetrack {

struct Crossings {
  std::vector<double> frames{};
  /// The last frame before each that lies among missing or suspect samples, and so has no known time.
  std::vector<double> hidden{};
  /// Those that stay beyond the threshold for a while, but never clearly so.
  std::vector<double> slight{};
};

/// Where a signal rises through a threshold, or falls. Noise makes none: it must come from clearly on one
/// side, and go on to clearly on the other. One that comes within `least_frames` of the last does not count.
Crossings crossings_of(const Signal& signal, double threshold, bool rising, double least_frames);

}  // namespace bonetrack
