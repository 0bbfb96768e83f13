#pragma once

#include "libtracker/estimation/uncertainty.h"
#include "libtracker/scene/quality.h"

namespace bonetrack {

inline constexpr const char* kStoppedFlag = "the run was stopped before this pose was checked";

/// What a run has come to.
struct Solution {
  Trajectories unsmoothed{};                     ///< The poses that fit each frame's images best.
  std::vector<std::vector<PoseDoubt>> doubts{};  ///< By piece and frame, for the listed bones.
  Tracks tracks{};  ///< What is reported: the adjustment's poses, held keys, or the poses of another cost.
  bool rig_is_faulty = false;     ///< And was not corrected.
  bool rig_is_unchecked = false;  ///< The run was stopped too soon to tell what is wrong with it.
};

/// A report on each pose of a listed bone that the survey has reached, by frame.
std::vector<PoseReport> judge_poses(const Evidence& evidence, const Solution& solution,
                                    std::span<const Camera> cameras, PoseError tolerance);

}  // namespace bonetrack
