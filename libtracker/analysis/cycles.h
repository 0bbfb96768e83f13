// Cycles between events, normalised in time, and their means.
#pragma once

#include <span>

#include "libtracker/scene/signal.h"

namespace bonetrack {

/// In frames.
struct Cycle {
  double from = 0;
  double to = 0;

  [[nodiscard]] double length() const { return to - from; }
};

struct FoundCycles {
  std::vector<Cycle> cycles{};
  std::vector<double> unfinished{};  ///< The starts that another start follows before any end.
};

/// From each start to the next end, which may be at the next start. Both lists are in order.
FoundCycles cycles_between(std::span<const double> starts, std::span<const double> ends);

/// That of an ordinary one of them, even if a few have lost an event or have a false one.
double usual_length(std::span<const Cycle> cycles);

/// A signal at even steps from the start of a cycle to its end, or the mean of several such.
struct CycleCurve {
  std::vector<double> mean{};
  std::vector<double> deviation{};  ///< The sample standard deviation; NaN for fewer than two.
  std::vector<int> count{};         ///< Of the curves that the mean is of.
  /// Of all the cycles under it, how many are suspect at each step, and how many have no value.
  std::vector<int> suspect{};
  std::vector<int> missing{};
};

CycleCurve normalised(const Signal& signal, const Cycle& cycle, int points);

/// The share of a cycle that its longest run of missing samples takes. Suspect ones count too, unless they
/// are kept.
double longest_gap(const Signal& signal, const Cycle& cycle, bool keeps_suspect);

/// Each part counts once, however many cycles lie under it, at the steps where it has a value.
CycleCurve mean_of(std::span<const CycleCurve> parts);

}  // namespace bonetrack
