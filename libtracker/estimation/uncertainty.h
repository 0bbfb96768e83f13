#pragma once

#include "libtracker/estimation/joint_prior.h"
#include "libtracker/estimation/rig_estimate.h"

namespace bonetrack {

/// How far one pose can be believed, if it is the right fit.
struct PoseDoubt {
  PoseError uncertainty{};           ///< The root mean square of the error to expect.
  std::optional<RayError> by_ray{};  ///< Its translation, in a trial of one camera.
  PoseError unsmoothed{};            ///< That of the best fit to this frame's images, from noise alone.
  PoseError from_timing{};  ///< The part of that which comes of the doubt in the cameras' time offsets.
  /// By how much the cameras miss each other in placing the bone's outline, in this frame and those around
  /// it.
  double disagreement_pixels = 0;
  double twist_degrees = 0;  ///< Likewise; see FitLimits.
  bool is_untimed = false;   ///< A camera exposes between the frames, and the motion there is not known.
  bool has_slipped = false;  ///< See `slips_of`.
  int cameras = 0;           ///< That see it.
  double weakest_correlation = 0;  ///< Among those.
};

/// One bone after the adjustment.
struct Fitted {
  int piece = 0;
  const Trajectory* unsmoothed = nullptr;  ///< The poses that fit each frame's images best.
  const Trajectory* smoothed = nullptr;    ///< Null where keys have bent it.
  std::vector<TwistMatrix> covariances{};  ///< The adjustment's, by frame.
  std::span<const JointTerm> joints{};     ///< Likewise, if it has any.
};

/// By frame. The adjustment's covariance has the size of the images' noise only up to a factor, and leaves
/// out what the model gets wrong, which lasts and is not smoothed away. Both are sized by the residuals in
/// the frames around: between the cameras, or between the frames and their curve if that is more.
std::vector<PoseDoubt> doubts_of(const Evidence& evidence, const ViewGeometry& geometry, const Fitted& fitted,
                                 const RigDoubt& rig);

/// See TrackResult::apparent_sizes.
double apparent_size(const Evidence& evidence, const ViewGeometry& geometry, int piece,
                     const Trajectory& trajectory);

}  // namespace bonetrack
