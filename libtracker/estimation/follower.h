#pragma once

#include <set>

#include "libtracker/estimation/passes.h"
#include "libtracker/estimation/scout.h"

namespace bonetrack {

/// One pass through the frames, in either direction: which pieces each frame must try, and what it hands on
/// to the survey and to the next.
class Follower {
 public:
  /// `plan` and `survey` must outlive it.
  Follower(const FitContext& context, const Plan& plan, Survey& survey, const Pass& pass);

  /// Must be asked of every frame in turn. If it says yes, `follow` comes next.
  bool wants(int frame);
  /// `fit` has the frame's slot and displacements, and ends with the poses. Returns whether any is new.
  /// `later` are the frames after it that are in the pyramid too.
  bool follow(int frame, FrameFit& fit, std::span<const EmptyFrame> later = {});
  /// Has a piece challenged again, since the finest level speaks against it.
  void doubt(int piece);

 private:
  [[nodiscard]] bool is_suspect(int piece, int frame) const;
  FrameState placed(int frame, const FrameFit& empty, std::span<const EmptyFrame> later = {});
  /// The same before any piece has been seen, when the rig may be far off.
  FrameState placed_first(int frame, const FrameFit& empty);
  bool commit(FrameState& state);

  FitContext context_;
  const Plan* plan_;
  Survey* survey_;
  Pass pass_;
  std::vector<History> histories_;
  Scout scout_;
  std::set<int> just_moved_;  ///< Pieces whose pose in the pass's previous frame may break with this frame's.
  double shared_parallax_ = 0;
};

}  // namespace bonetrack
