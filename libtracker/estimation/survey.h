// Everything that the images say of a trial. It is small, and outlasts them.
#pragma once

#include <limits>
#include <map>
#include <set>

#include "libtracker/estimation/frame_faults.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// One camera's cost as a quadratic around a pose: x . information x / 2 - pull . x. The six parameters are
/// the translation of the bone's centre and its rotation times its radius, in the camera's axes. So it holds
/// whatever the rig and the timing turn out to be.
struct ViewEvidence {
  int camera = 0;
  int image = 0;  ///< Its index in that camera's video.
  Pose camera_from_bone{};
  float correlation = 0;
  float share = 0;
  std::array<float, 36> information{};
  std::array<float, 6> pull{};
};

enum class Standing : std::uint8_t {
  kPending,  ///< The frame has not been reached.
  kLost,     ///< Nothing in the frame looks like the piece.
  kWeak,     ///< It fits worse than it did in the frames before.
  kGood,
};

/// The margin of a pose that a key, a hint, or the bone that it is a part of vouches for.
inline constexpr double kTold = std::numeric_limits<double>::infinity();

/// A pose's rival in one view; see reflection.h.
struct Reflection {
  double degrees = 0;           ///< Between the two.
  double margin = 0;            ///< By which this frame's image prefers the pose.
  double farthest_degrees = 0;  ///< Of all the rivals that this frame's image does not clearly rule out.
  bool has_stalled = false;     ///< The pose lies between two tilts, so no other frame can speak for it.
};

/// One piece in one frame.
struct Measurement {
  Standing standing = Standing::kPending;
  std::optional<Pose> pose{};  ///< For a lost piece, its best fit, if any.
  Match choice{};              ///< At the level where rival poses are compared.
  Match finest{};
  /// By how much the pose's score beat that of its best rival, in a search here or in a frame that leads
  /// here.
  double margin = 0;
  /// Between the rotations that the cameras find, each by itself. Measured in some frames only.
  std::optional<double> twist_degrees{};
  std::optional<double> mirror_margin{};  ///< By which the volume's mirror image won, where that was tried.
  std::optional<Reflection> reflection{};
  bool rescued = false;               ///< It is not where its own motion led.
  std::vector<ViewEvidence> views{};  ///< Of the cameras that see it.

  [[nodiscard]] bool is_seen() const { return standing >= Standing::kWeak; }
};

struct Survey {
  int first_frame = 0;
  int frame_count = 0;
  std::vector<std::vector<Measurement>> measurements{};  ///< By piece, and then from the first frame on.
  /// By camera: every whole number of frames by which a pass has taken it to be late.
  std::vector<std::set<int>> delays = std::vector(kernels::kMaxCameras, std::set{0});
  std::vector<float> parallaxes{};  ///< By frame: the one that its pieces shared, in mm.
  FrameFaults faults{};
  bool is_faint = false;  ///< See FitLimits::faint_correlation.
  /// With Cost::kHausdorff: the poses that have the least of it, and that distance, by bone and frame.
  std::map<std::pair<int, int>, std::pair<Pose, double>> outline_fits{};
  std::map<std::pair<int, int>, double> key_costs{};  ///< Of held keys, by bone and frame.

  [[nodiscard]] Measurement& at(int piece, int frame) { return measurements[piece][frame - first_frame]; }
  [[nodiscard]] const Measurement& at(int piece, int frame) const {
    return measurements[piece][frame - first_frame];
  }
};

}  // namespace bonetrack
