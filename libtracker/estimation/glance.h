// A quick look at one frame, to compare ways of reading a trial.
#pragma once

#include "libtracker/estimation/frame_fit.h"

namespace bonetrack {

/// The best fits that a glance has found.
struct Sight {
  /// By bone. Their matches are of one cost at the finest level, whatever the bones are made of.
  std::map<int, Candidate> fits{};
  double merit = 0;          ///< Their mean, by size.
  double parallax_cost = 0;  ///< For views that miss each other, as in the score of a pose.

  [[nodiscard]] double merit_of(int bone) const { return fits.contains(bone) ? fits.at(bone).merit() : 0; }
};

class Glance {
 public:
  /// `starts` may be empty. `limits` and `job` must outlive it.
  Glance(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, const Tracks& starts,
         const FitLimits& limits, const Job& job);

  /// At the videos of `shown`, whose cameras must be the trial's. A bone with a start in that frame is
  /// searched for near it, and any other everywhere.
  Sight look(const Trial& shown, int frame);

 private:
  void place(FrameFit& fit, int frame) const;

  Plan plan_;
  Pieces pieces_;
  Matcher matcher_;
  Skeleton skeleton_;
  FitContext context_;
};

/// The few among `bones` that say most of a trial: the largest, with the others of its CT or else the next.
std::vector<int> leading_bones(const Trial& trial, std::vector<int> bones);

}  // namespace bonetrack
