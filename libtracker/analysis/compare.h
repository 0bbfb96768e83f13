#pragma once

#include "libtracker/scene/curve.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

/// The second track less the first in each frame: the translation of `centre` (x, y, z) and the rotation
/// about it (rx, ry, rz) in world axes, then the size of each (distance, angle).
Curves difference_curves(const Track& first, const Track& second, const Vec3& centre);

/// Bland and Altman's figures for one curve of differences. What needs more frames than there are is NaN.
struct Agreement {
  std::string heading{};
  double bias = kNoValue;         ///< The mean.
  double precision = kNoValue;    ///< The sample standard deviation.
  double lower_limit = kNoValue;  ///< The bias, less and plus 1.96 times the precision.
  double upper_limit = kNoValue;
};

struct Comparison {
  int frames = 0;  ///< Those in which both tracks have a pose.
  int only_first = 0;
  int only_second = 0;
  double share_within = kNoValue;  ///< Of `frames`, within the limits.
  PoseError root_mean_square{kNoValue, kNoValue};
  PoseError worst{kNoValue, kNoValue};
  std::vector<Agreement> agreements{};  ///< For x, y, z, rx, ry and rz.
  /// A sentence if the tracks differ mostly by something constant, as when they use different frames of
  /// reference; otherwise empty.
  std::string mismatch{};
};

Comparison compare_tracks(const Track& first, const Track& second, const Vec3& centre,
                          const PoseError& limits = {1, 2});

}  // namespace bonetrack
