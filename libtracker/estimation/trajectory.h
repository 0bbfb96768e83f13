// The poses of the pieces over time, as the adjustment has them.
#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/skeleton.h"
#include "libtracker/estimation/survey.h"

namespace bonetrack {

/// Frames in which a piece is seen, and goes from one pose to the next without a leap. Like everything here
/// they count from the survey's first frame.
struct Run {
  int first = 0;
  int count = 0;
  bool is_video = false;  ///< Its poses lie on a curve, so that it can be read between the frames.
  double margin = 0;      ///< The best of its poses'.

  [[nodiscard]] int end() const { return first + count; }
};

/// How a moment between frames is made of up to three neighbouring poses: Lagrange's weights, and their
/// rates.
struct Stencil {
  int first = 0;
  int count = 1;
  std::array<double, 3> weights{1, 0, 0};
  std::array<double, 3> rates{};
};

struct Moment {
  Pose pose{};
  Motion velocity{};  ///< Per frame.
  Stencil stencil{};
};

struct Trajectory {
  Vec3 centre{};
  std::vector<Pose> poses{};  ///< Meaningless outside the runs.
  std::vector<Run> runs{};

  /// Null where the piece is not seen.
  [[nodiscard]] const Run* run_at(int frame) const;
  /// At most about half a frame from one in which it is seen.
  [[nodiscard]] Moment at(int frame, double fraction) const;
};

/// By piece.
using Trajectories = std::vector<Trajectory>;

Trajectories trajectories_of(const Skeleton& skeleton, const Survey& survey, const FitLimits& limits);

/// The piece before this one in the skeleton's order that is nearest to it for its size, and seen throughout
/// the frames.
std::optional<int> neighbour_of(const Skeleton& skeleton, const Trajectories& trajectories, int piece,
                                const Run& frames);

}  // namespace bonetrack
