#pragma once

#include <map>

#include "libtracker/geometry/matrix6.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// What the finest level says of a fit.
struct Evidence {
  Match match{};
  double weakest_camera = 0;  ///< The least correlation among the cameras that see the bone.
  /// The inverse of the covariance of the centre's translation in mm and the rotation in radians, in world
  /// axes.
  Matrix6 information{};
};

Evidence evidence_of(const Hypothesis& hypothesis, const Shape& shape);

/// The covariance that the information stands for; what it leaves unknown is large.
Matrix6 covariance_of(const Evidence& evidence);
PoseError uncertainty_of(const Evidence& evidence);

/// Tells a bone from its look-alikes, which match it about as well in outline, but lose more at the finest
/// level and lack its detail. A part of a bone is easier to match than all of it, so a smaller share in view
/// counts against it too.
double similarity(const Match& finest, const Match& coarser);

/// What becomes of a pose when each camera alone may move it.
struct ViewDisagreement {
  double gap_mm = 0;         ///< By which the cameras' rays to the bone's centre then miss each other.
  double strain = 0;         ///< The share of their correlation that the cameras had given up to agree.
  double twist_degrees = 0;  ///< Between their rotations.

  [[nodiscard]] bool is_large() const { return gap_mm > 1 || strain > 0.026 || twist_degrees > 13.5; }
};

enum class Standing : std::uint8_t {
  kPending,  ///< The frame has not been reached.
  kLost,     ///< Nothing in the frame looks like the bone.
  kWeak,     ///< It fits worse than it did in the frames before.
  kGood,
};

/// One bone in one frame, as tracking found it.
struct Measurement {
  Standing standing = Standing::kPending;
  Pose pose{};  ///< For a lost bone, its best fit, if `has_pose`.
  bool has_pose = false;
  Match choice{};         ///< At the level where rival poses are compared.
  bool rescued = false;   ///< By a search, away from where its motion led.
  bool leapt = false;     ///< Nothing ties it to the pose before: it was found anew, or far away.
  bool told = false;      ///< It started from a key, a hint, or the bone that it is a part of.
  bool anchored = false;  ///< It follows without a leap from a pose that was told or had no close rival.

  /// Where the whole image was searched: the similarity of the best pose elsewhere, over this one's.
  std::optional<double> rivalry{};
  double cost = 0;  ///< At the finest level.
  Evidence evidence{};
  std::optional<ViewDisagreement> disagreement{};  ///< Empty where fewer than two cameras see the bone.
};

/// For each tracked bone, by frame of the trial.
using Measurements = std::map<int, std::vector<Measurement>>;

inline bool is_seen(const Measurement& measurement) {
  return measurement.standing >= Standing::kWeak;
}

}  // namespace bonetrack
