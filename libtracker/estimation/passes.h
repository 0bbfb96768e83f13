#pragma once

#include "libtracker/estimation/frame_fit.h"
#include "libtracker/estimation/view_geometry.h"

namespace bonetrack {

struct Pass {
  bool backwards = false;  ///< Against the order of the plan.
  /// Every piece is fitted in every frame. Otherwise only the suspect ones are tried again, and the whole
  /// image is not searched.
  bool afresh = true;
  bool trusts_rig = false;  ///< Otherwise the pieces hand a parallax on from frame to frame.
  const ViewGeometry* geometry = nullptr;
  /// From the passes before, for a camera that exposes between the frames. Empty in the first, which alone
  /// reports its progress.
  const Trajectories* trajectories = nullptr;
  /// If set, it is asked after the first window, or after the first frame if that fits poorly. The pass ends
  /// there unless it says yes.
  std::function<bool()> goes_on{};
  std::function<void(const std::vector<int>& bones)> on_search{};  ///< As in TrackOptions.

  [[nodiscard]] bool is_first() const { return trajectories->empty(); }
};

/// Goes through the frames a window at a time: the coarse levels frame by frame, then the finest for the
/// whole window at once. Frames are decoded only where there is something to try. Returns whether any pose is
/// new.
bool run_pass(const FitContext& context, const Plan& plan, const TrackOptions& options, const Pass& pass,
              Survey& survey);

}  // namespace bonetrack
