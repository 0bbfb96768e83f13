// That a bone moves smoothly, in the world or against its neighbour.
#pragma once

#include "libtracker/estimation/image_terms.h"

namespace bonetrack {

/// Weighs the third differences of six series over one run: the place of the piece's centre, and its
/// rotations about its own principal axes, both in the neighbour's coordinates or else the world's. It pulls
/// on the piece alone, so that a small bone that is lost cannot drag a large one along.
struct MotionPrior {
  int piece = 0;
  std::optional<int> neighbour{};
  Run run{};
  std::vector<Twist> stiffness{};  ///< For each frame of the run but the last three.
};

/// Those series, and how each frame's values change with the piece's pose.
struct MotionSeries {
  std::vector<Twist> values{};
  std::vector<TwistMatrix> rates{};

  /// That which begins at this frame of the run.
  [[nodiscard]] Twist third_difference(int index) const;
};

MotionSeries series_of(const Skeleton& skeleton, const Trajectories& trajectories, const MotionPrior& prior);

/// A prior for each run that is long enough, as stiff as the poses bear out, and against the neighbour if
/// that predicts them better. `covariances` are by piece and frame; a piece with none gets no prior.
std::vector<MotionPrior> motion_priors(const Skeleton& skeleton, const Trajectories& trajectories,
                                       std::span<const std::vector<TwistMatrix>> covariances);

}  // namespace bonetrack
