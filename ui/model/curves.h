#pragma once

#include "libtracker/scene/track.h"

namespace bonetrack::ui {

/// A track as six numbers that a plot can show: the pivot's place in the world, then yaw, pitch and roll,
/// which run on past 180 degrees rather than jump.
struct PoseCurves {
  std::vector<SixNumbers> values{};  ///< For every frame; empty for a track without keys.
  Vec3 pivot{};
  /// The angles are those of the pose's rotation times this. It is a quarter turn where the bone's own pitch
  /// comes near 90 degrees, since yaw and roll swing wildly there though the bone hardly moves.
  Mat3 axes{};

  [[nodiscard]] bool has_other_axes() const { return axes != Mat3{}; }
  /// Of all the numbers that mean `pose`, those nearest to `others`.
  [[nodiscard]] SixNumbers numbers_near(const Pose& pose, const SixNumbers& others) const;
  [[nodiscard]] Pose pose_of(const SixNumbers& six) const;
};

PoseCurves curves_of(const Track& track, const Vec3& pivot);

/// The value axis of three curves that share a lane. Each is centred on its own range, and their ticks lie on
/// the same lines.
struct ValueScale {
  std::array<double, 3> middles{};
  double step = 1;
  int ticks = 1;     ///< On either side of the middle one.
  int decimals = 0;  ///< That the ticks' values have.

  [[nodiscard]] double span() const { return (2 * ticks + 1) * step; }
};

/// One with round values that holds each curve's least and greatest value.
ValueScale value_scale(const std::array<std::array<double, 2>, 3>& ranges, int ticks, double least_span);

}  // namespace bonetrack::ui
