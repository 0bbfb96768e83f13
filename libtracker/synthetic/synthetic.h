#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/track.h"
#include "libtracker/scene/trial.h"
#include "libtracker/synthetic/options.h"

namespace bonetrack {

/// What a synthetic trial is made from: cameras, and bones in one plausible arrangement.
struct SynthModel {
  Trial trial{};              ///< Its videos are not used, and may be null.
  std::vector<Pose> poses{};  ///< `world_from_bone` of each bone.
};

constexpr int kMostProceduralBones = 6;

/// A limb like a wrist, in cameras of 880 x 880 pixels. Its bones, in order: `radius` and `ulna`, which the
/// scan cuts, `metacarpal`, `carpal`, `metacarpal2` and `phalanx`. Each seed gives other shapes.
SynthModel procedural_model(int bone_count = 3, int camera_count = 2, std::uint64_t seed = 1);

/// A trial's bones in the first frame of `poses` that has a pose for each one of `needed` (empty: all).
/// The other bones are left out if they have none there; `needed` is renumbered to match.
SynthModel model_from_trial(const Trial& trial, const Tracks& poses, std::vector<int>& needed);
SynthModel model_from_trial(const Trial& trial, const Tracks& poses);

struct SyntheticTrial {
  /// Its videos render a frame each time it is read, from the seed and the frame's index alone.
  Trial trial{};
  Tracks truth{};

  /// The true poses in the first frame, and none in the others.
  [[nodiscard]] Tracks start() const;
};

/// Throws InputError for a request that cannot be met.
SyntheticTrial synthesize(const SynthModel& model, const SynthOptions& options, const Job& job = {});

}  // namespace bonetrack
