#pragma once

#include <optional>

#include "libtracker/autoscoper/scene.h"
#include "libtracker/scene/classic_settings.h"

namespace bonetrack {

struct ClassicResult {
  Pose pose{};
  /// Summed over the cameras that see the bone. Empty if none saw it at the guess, which is then the pose.
  std::optional<double> cost{};
  int evaluations = 0;
};

/// Classic costs and searches in a scene's current frame. It keeps the buffers between calls.
class ClassicScorer {
 public:
  explicit ClassicScorer(ClassicScene& scene);

  /// A cost for each pose and camera, by pose; empty where the camera does not see the bone.
  std::vector<std::optional<double>> costs(int bone, std::span<const Pose> poses, ClassicCost cost);

  /// The pose as it is, with its cost.
  ClassicResult measure(int bone, const Pose& pose, ClassicCost cost);

  /// The swarm, then the simplex. A stop request ends it early with the best pose so far.
  ClassicResult optimise(int bone, const Pose& guess, const ClassicOptions& options, const Job& job = {});

  /// Queues the unfiltered DRRs of each pose in each camera, and returns them where they lie on the device.
  const gpu::Array<float>& cast(int bone, std::span<const Pose> poses);

 private:
  kernels::ClassicBatch plan(int bone, const Pose& typical, int pose_count, ClassicCost cost);
  void place(int bone, const kernels::ClassicBatch& batch, std::span<const Pose> poses);
  /// Queues the sums of the views that have been placed.
  void score(int bone, const kernels::ClassicBatch& batch);
  void score_unfused(int bone, kernels::ClassicBatch batch);
  void run_phase(int bone, const kernels::ClassicBatch& batch, kernels::ClassicSearch& search,
                 const Job& job);

  ClassicScene* scene_;
  int reach_ = 0;  ///< Of the widest chain of DRR filters.
  gpu::Array<kernels::Transform> poses_;
  gpu::Array<kernels::View> views_;
  gpu::Array<float> partials_;
  gpu::Array<float> differences_;
  gpu::Array<float> costs_;
  gpu::Array<float> first_images_;
  gpu::Array<float> second_images_;
  gpu::Array<kernels::ClassicSearch> search_;
  gpu::Array<kernels::Particle> particles_;
};

}  // namespace bonetrack
