#pragma once

#include "libtracker/estimation/nested_volumes.h"
#include "libtracker/estimation/reacquisition.h"

namespace bonetrack {

/// Follows bones from frame to frame at the coarse levels, one pass at a time.
class Follower {
 public:
  /// All four must outlive it.
  Follower(Matcher& matcher, const Plan& plan, Measurements& measurements, const Job& job);

  /// Forgets all motion.
  void begin_pass();

  /// Finds every bone in the next frame of the first pass, whose images are in `slot`.
  void follow(int frame, int slot);

  /// The pass in the other direction. `wants_revisit` must be asked of every frame in turn; if it says yes,
  /// `revisit` tries the suspect bones again from this side, and says whether a pose changed.
  bool wants_revisit(int frame);
  bool revisit(int frame, int slot);

  /// Takes in what the finest level says of a pose that was seen, some frames late.
  void note_finished(int bone, const Measurement& measurement);

  [[nodiscard]] const Searches& searches() const { return searches_; }

 private:
  [[nodiscard]] HypothesisSet opening(int bone, int frame, int slot, bool use_start) const;
  [[nodiscard]] std::optional<Pose> carried_pose(const std::vector<HypothesisSet>& hypothesis_sets,
                                                 int bone) const;
  [[nodiscard]] Expectation expectation_of(const std::vector<HypothesisSet>& hypothesis_sets, int bone,
                                           int frame) const;
  [[nodiscard]] bool is_suspect(int bone, int frame) const;
  void remember(int frame);

  Matcher* matcher_;
  const Plan* plan_;
  Measurements* measurements_;
  const Job* job_;
  std::map<int, Part> parts_;
  Searches searches_;
  std::vector<int> order_;  ///< Large bones first: they are the easiest to find, and then explain the most.
  std::map<int, History> histories_;
  std::set<int> just_moved_;  ///< Bones whose pose in the pass's previous frame broke with this frame's.
};

}  // namespace bonetrack
