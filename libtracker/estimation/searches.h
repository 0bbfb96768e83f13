#pragma once

#include "libtracker/registration/global_search.h"

namespace bonetrack {

/// The ways of finding the bones of one frame, from a short descent to a search of the whole image. Each set
/// of hypotheses in `frame` is one bone, whose leader is subtracted for the others.
class Searches {
 public:
  Searches(Matcher& matcher, NestedVolumes nested_volumes);

  /// Poses are followed down to this level, and their matches are of it.
  [[nodiscard]] int choice_level() const { return matcher_->models().choice_level(); }
  [[nodiscard]] const Matcher& matcher() const { return *matcher_; }
  [[nodiscard]] const NestedVolumes& nested_volumes() const { return nested_volumes_; }

  /// Takes every set's candidates down to the choice level.
  void descend(std::vector<HypothesisSet>& frame);

  /// Searches for the bone of one set, in `region` or everywhere, while the others stay as they are. Its
  /// present candidates are not among the few that are returned. With `at_rim`, only poses that are partly
  /// out of view count.
  std::vector<Candidate> search(const std::vector<HypothesisSet>& frame, std::size_t index,
                                const std::optional<Region>& region, const Job& job, bool at_rim = false);

  struct Finalist {
    Candidate candidate{};
    double similarity = 0;
  };
  /// Takes the better of some candidates for one bone to the finest level, where look-alikes differ most.
  std::vector<Finalist> compare(const std::vector<HypothesisSet>& frame, std::size_t index,
                                std::vector<Candidate> rivals);

 private:
  void narrow(std::vector<HypothesisSet>& frame, int level, int steps, std::size_t keep);
  /// Every level above the choice level: the last keeps `keep` candidates, and coarser ones more.
  void narrow_coarsely(std::vector<HypothesisSet>& frame, int steps, std::size_t keep);

  Matcher* matcher_;
  NestedVolumes nested_volumes_;
};

}  // namespace bonetrack
