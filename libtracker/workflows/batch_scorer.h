#pragma once

#include "libtracker/autoscoper/scorer.h"
#include "libtracker/registration/matcher.h"
#include "libtracker/workflows/track.h"

namespace bonetrack {

/// The costs of `costs_of`, for many poses in one frame. It keeps the bones and the last frame on the device,
/// as a caller's own optimiser needs.
class BatchScorer {
 public:
  /// Both must outlive it.
  BatchScorer(gpu::Device& device, const Trial& trial) : device_(&device), trial_(&trial) {}

  /// A cost for each pose and camera, by pose; empty where the camera does not see the bone.
  std::vector<std::optional<double>> costs(int bone, int frame, std::span<const Pose> poses, Cost cost);

 private:
  ClassicScorer& classic_at(int frame);
  Matcher& matcher_at(int frame, const Tracks& typical);

  gpu::Device* device_;
  const Trial* trial_;
  std::optional<ClassicScene> scene_;
  std::optional<ClassicScorer> classic_;
  std::optional<Matcher> matcher_;
  int scene_frame_ = -1;
  int matcher_frame_ = -1;
};

}  // namespace bonetrack
