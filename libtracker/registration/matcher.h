#pragma once

#include <algorithm>
#include <optional>

#include "libtracker/registration/models.h"
#include "libtracker/registration/pyramid.h"

namespace bonetrack {

/// The costs that need no tuning; docs/tracking.md defines them.
enum class MatchCost : std::uint8_t { kGradient, kZncc };

enum class Role : std::uint8_t {
  kMoving,
  kMeasured,  ///< Scored where it is.
  kContext,   ///< Only there to be subtracted for others.
};

/// How well a pose explains the images, over the cameras that see it. See kernels::Linearisation.
struct Match {
  double correlation = 0;
  double share = 0;
  double detail = 0;

  /// What is reported for a pose; lower is better.
  [[nodiscard]] double cost() const { return 1 - correlation * std::sqrt(share); }
  /// Ranks rival poses. Leaving the field costs, but not so much that a look-alike within it beats a bone
  /// that is half out.
  [[nodiscard]] double merit() const {
    return correlation * std::sqrt(std::sqrt(share)) * (0.8 + 0.2 * std::clamp(detail, 0.0, 1.0));
  }
};

/// One bone at one pose in the frame of one slot.
struct Hypothesis {
  int bone = 0;
  int slot = 0;
  Pose pose{};
  Role role = Role::kMoving;
  std::vector<int>
      others{};          ///< The hypotheses of the same batch whose DRRs are subtracted from the radiograph.
  int only_camera = -1;  ///< If not negative, the other cameras are ignored.

  Match match{};  ///< Before the last step.
  int steps = 0;
  std::vector<kernels::Linearisation> linearisations{};  ///< For each camera, if they were asked for.
};

struct Refinement {
  int level = 0;
  int max_steps = 1;
  double converged_pixels = 0.05;  ///< A step this short is the last.
  bool with_linearisations = false;
  /// At coarse levels windows always stand in for gradients, which slide along the slopes of soft tissue
  /// there.
  MatchCost cost = MatchCost::kGradient;
};

/// Matches bones to the frames in its pyramid. Every call works on a batch of bones, cameras and frames.
class Matcher {
 public:
  /// The patches of the last batch, for kernels that go on from them.
  struct Drawn {
    kernels::FitBatch batch;
    int patch_count;
    std::size_t pixel_count;
    gpu::Array<kernels::Fit> fits;
    gpu::Array<int> others;
    gpu::Array<kernels::PatchRoom> rooms;
    gpu::Array<kernels::Patch> patches;
    gpu::Array<float> drrs;
  };

  /// `trial` must outlive it. `focus` is a point near the bones.
  Matcher(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, const Vec3& focus,
          int wanted_slots);

  /// Moves each hypothesis towards the best pose nearby, and scores it.
  void refine(std::span<Hypothesis> hypotheses, const Refinement& refinement);
  /// Only queues the DRRs.
  const Drawn& draw(std::span<const Hypothesis> hypotheses, int level);

  [[nodiscard]] gpu::Device& device() const { return *device_; }
  [[nodiscard]] const Trial& trial() const { return *trial_; }
  [[nodiscard]] const Vec3& focus() const { return focus_; }
  [[nodiscard]] const Models& models() const { return models_; }
  [[nodiscard]] Pyramid& pyramid() { return pyramid_; }

 private:
  void place(std::span<const Hypothesis> hypotheses, int level);
  void render(int level);

  gpu::Device* device_;
  const Trial* trial_;
  Vec3 focus_;
  Models models_;
  Pyramid pyramid_;
  Drawn drawn_;
  gpu::Array<float> partials_;
  gpu::Array<kernels::FitMemory> memories_;
  gpu::Array<kernels::Linearisation> linearisations_;
  gpu::Array<int> last_busy_round_;
};

}  // namespace bonetrack
