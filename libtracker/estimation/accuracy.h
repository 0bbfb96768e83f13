#pragma once

#include "libtracker/estimation/options.h"

namespace bonetrack {

/// A result against known poses. A pose that is missing counts as wrong.
struct Accuracy {
  int poses = 0;
  int compared = 0;  ///< Those that are there.
  int good = 0;      ///< Within the limits.
  int good_flagged = 0;
  int wrong_flagged = 0;
  PoseError median{};  ///< These two are of the poses that are there.
  PoseError worst{};

  [[nodiscard]] int wrong() const { return poses - good; }
};

/// Of one reported pose; empty if it or the true one is missing.
std::optional<PoseError> error_of(const PoseReport& report, const TrackResult& result, const Tracks& truth,
                                  const Trial& trial);

/// Over the reported poses that `truth` has.
Accuracy accuracy_of(const TrackResult& result, const Tracks& truth, const Trial& trial,
                     PoseError limits = {1, 2});

}  // namespace bonetrack
