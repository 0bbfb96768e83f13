// The cameras' step of the adjustment, with the poses eliminated.
#pragma once

#include "libtracker/estimation/image_terms.h"

namespace bonetrack {

/// What the images leave open about a rig, as far as it harms the poses against each other.
struct RigDoubt {
  std::vector<double> offset_variances{};  ///< Of each camera's true time offset about the estimate.
  /// A corrected camera may still be rotated within the plane of the sources. That stretches and shears the
  /// world around `focus`, by a share with this variance.
  double strain_variance = 0;
  Vec3 focus{};
  double place_variance = 0;  ///< In square mm, of each pose under a faulty rig that is held.
};

struct RigEstimate {
  Rig rig{};  ///< No correction where the bones do not clearly call for one.
  std::vector<CameraReport> reports{};
  RigDoubt doubt{};
};

/// Images cannot tell a small move of the whole world, nor always which camera is at fault. So each account
/// of the rig (sound, one camera knocked, all of them moved; in step or not) is weighed by how well it
/// explains the bones' disagreement between the views, and a prior holds still whatever is left open. The
/// poses are adjusted to `geometry`.
RigEstimate estimate_rig(const Evidence& evidence, const ViewGeometry& geometry,
                         const Trajectories& trajectories);

/// The cameras, and poses in their world.
struct Staging {
  const ViewGeometry* geometry = nullptr;
  const Trajectories* trajectories = nullptr;
};

/// By how far the listed bones move in the eyes of a camera from one staging to another with the same runs:
/// the greatest root mean square, in mm.
double views_moved_mm(const Skeleton& skeleton, const Staging& before, const Staging& after);

}  // namespace bonetrack
