// The one score by which rival poses are chosen: the logarithm of a probability.
#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/skeleton.h"

namespace bonetrack {

/// The rival poses of every piece in one frame, by piece. A set's first candidate is where the piece is taken
/// to be; a set with none is a piece that is not seen.
using Posture = std::vector<HypothesisSet>;

/// What is known of one piece in one frame before its images are looked at.
struct Expectation {
  std::vector<Pose>
      poses{};  ///< Where its own motion leads, its neighbour's, or a key. None if it is unknown.
  double spread_lengths = 1;  ///< By how much it usually misses them.
  bool is_sure = false;       ///< They continue a steady motion that has no close rival.
  bool is_doubted = false;    ///< They may be a look-alike's, and a search is to challenge them.
  double lead = 0;            ///< By which they have won earlier searches, and must now be beaten.
};

/// What a match is worth.
double image_score(double merit, const FitLimits& limits);

/// What a pose costs for being far from all that are expected.
double motion_cost(const Skeleton& skeleton, int piece, const Pose& pose, const Expectation& expectation,
                   const FitLimits& limits);

/// What it costs among the other pieces: for its joints, for lying within them, and for views that miss each
/// other.
double place_cost(const Skeleton& skeleton, const Posture& posture, int piece, const Candidate& candidate,
                  const FitLimits& limits);

/// The last of those.
double parallax_cost(const Skeleton& skeleton, const Candidate& candidate, const FitLimits& limits);

/// What it costs for cameras that pull its outline apart; see `disagreements_of`.
double disagreement_cost(double pixels, const FitLimits& limits);

/// The costs of its joints as springs, for its refinement. Unlisted bone hangs on the listed, and does not
/// pull on it.
Ties ties_of(const Skeleton& skeleton, std::span<const HypothesisSet> posture, int piece,
             const FitLimits& limits);

/// Whether two poses are different answers, and not the same one found twice.
bool are_rivals(const Skeleton& skeleton, int piece, const Pose& a, const Pose& b, const FitLimits& limits);

}  // namespace bonetrack
