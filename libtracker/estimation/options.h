#pragma once

#include <set>
#include <string>

#include "gpu/device.h"
#include "libtracker/base/job.h"
#include "libtracker/estimation/hints.h"
#include "libtracker/scene/classic_settings.h"
#include "libtracker/scene/quality.h"
#include "libtracker/scene/rig.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

enum class Method : std::uint8_t { kAuto, kSwarm, kSimplex };

/// Under Method::kAuto, kAuto is kZncc for a CT bone and kGradient for an implant; under the others it is
/// kNcc. The classic costs go with the classic methods alone, and the rest with Method::kAuto.
enum class Cost : std::uint8_t { kAuto, kGradient, kZncc, kNcc, kSad, kHausdorff };

/// What the images show of that which a trial leaves open.
struct Appearance {
  std::set<int> inverted{};             ///< The cameras in whose images bone is bright.
  std::map<int, BoneKind> materials{};  ///< By bone; a natural bone is kDensity.

  bool operator==(const Appearance&) const = default;
};

struct TrackOptions {
  Method method = Method::kAuto;
  Cost cost = Cost::kAuto;
  /// Both are included; a first frame after the last tracks backwards. Unset: the whole trial.
  std::optional<int> first_frame{};
  std::optional<int> last_frame{};
  std::vector<int> bones{};  ///< Empty for all.

  /// Empty, or a track for each bone of the trial. A frame that has a key starts from it, and the others from
  /// their tracked neighbours. A bone with no key is searched for.
  Tracks start{};
  bool keep_keys = false;
  Hints hints{};

  /// The correction that the starting poses were found with, which the run starts from; empty for none.
  Rig rig{};
  bool fixed_cameras = false;  ///< The cameras stay as given, with `rig`.
  PoseError tolerance{1, 2};   ///< A pose that is likely to be further off than this is flagged.

  bool finds_appearance = true;  ///< Otherwise polarity and material are as stated.
  bool temporal_smoothing = true;
  bool contact = false;  ///< The soft penalty on bones that pass through each other.
  std::uint64_t seed = 1;
  int threads = 0;  ///< For decoding; 0 takes all cores.

  /// These three are for the classic methods.
  Guess guess = Guess::kCurrent;
  SwarmSettings swarm{};
  int repeats = 1;

  /// Called with each pose as it is first found, on the calling thread. The result may still move it a
  /// little.
  std::function<void(int frame, int bone, const Pose& pose)> on_pose{};
  /// Called on the same thread with the bones that a global search is about to look for, and with none after
  /// it.
  std::function<void(const std::vector<int>& bones)> on_search{};
};

struct TrackResult {
  Tracks tracks{};                  ///< Every bone and frame of the trial; empty where there is no pose.
  std::vector<PoseReport> poses{};  ///< For each frame and bone that was worked on, by frame.
  Rig rig{};                        ///< That the poses belong to; empty for the cameras as given.
  std::vector<CameraReport> cameras{};
  Appearance appearance{};
  /// By bone: how large it looks over how large it is, from the depth at which each camera alone would have
  /// it. 1 where that is not known.
  std::vector<double> apparent_sizes{};
  bool stopped = false;         ///< On request; the frames that were finished are there.
  double setup_seconds = 0;     ///< Preparing the bones.
  double tracking_seconds = 0;  ///< The rest, waiting for frames included.
};

}  // namespace bonetrack
