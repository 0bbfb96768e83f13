#pragma once

#include "libtracker/estimation/history.h"
#include "libtracker/estimation/searches.h"

namespace bonetrack {

/// What is known of one bone in one frame before its images are looked at.
struct Expectation {
  int frame = 0;
  std::optional<Pose> told{};  ///< By a key, by landmarks, or by the bone that it is a part of.
  std::optional<Vec3> click{};
  std::optional<Pose> carried{};  ///< Where it is if it has moved with a neighbour since it last fitted well.
  bool in_video = false;          ///< Whether any bone has been moving predictably.
  bool may_search_everywhere = false;
};

/// Decides where the bone of `hypothesis_sets[index]` is, once that has been through its descent: the less it
/// fits, the wider the search. The set is left with that one candidate, or with none if the bone is lost.
Measurement reacquire(Searches& searches, std::vector<HypothesisSet>& hypothesis_sets, std::size_t index,
                      History& history, const Expectation& expectation, const Job& job);

}  // namespace bonetrack
