#include "ui/model/curves.h"

#include <algorithm>

namespace bonetrack::ui {
namespace {

/// The sine of the steepest pitch.
double steepness(const Track& track, const Mat3& axes) {
  double steepest = 0;
  for (const auto& pose : track) steepest = std::max(steepest, std::abs((pose->rotation * axes)[2][0]));
  return steepest;
}

Mat3 calm_axes(const Track& track) {
  if (steepness(track, {}) < std::sin(radians(75))) return {};
  const std::array<Mat3, 3> choices{Mat3{}, rotation_from_vector({0, radians(90), 0}),
                                    rotation_from_vector({0, 0, radians(90)})};
  return std::ranges::min(choices, {}, [&](const Mat3& axes) { return steepness(track, axes); });
}

/// Of all the angles that mean the same rotation, those nearest to `previous`.
SixNumbers continued(SixNumbers six, const SixNumbers& previous) {
  SixNumbers flipped{six[0], six[1], six[2], six[3] + 180, 180 - six[4], six[5] + 180};
  const auto unwind = [&](SixNumbers& angles) {
    double distance = 0;
    for (int i = 3; i < 6; ++i) {
      angles[i] = previous[i] + std::remainder(angles[i] - previous[i], 360);
      distance += std::abs(angles[i] - previous[i]);
    }
    return distance;
  };
  return unwind(six) <= unwind(flipped) ? six : flipped;
}

}  // namespace

SixNumbers PoseCurves::numbers_near(const Pose& pose, const SixNumbers& others) const {
  return continued(six_from_pose(pose * Pose{axes, pivot}), others);
}

Pose PoseCurves::pose_of(const SixNumbers& six) const {
  return pose_from_six(six) * inverse(Pose{axes, pivot});
}

PoseCurves curves_of(const Track& track, const Vec3& pivot) {
  PoseCurves curves{.pivot = pivot};
  if (!pose_at(track, 0, pivot)) return curves;
  const Track filled = interpolated(track, pivot);
  curves.axes = calm_axes(filled);
  for (const auto& pose : filled) {
    const SixNumbers six = six_from_pose(*pose * Pose{curves.axes, pivot});
    curves.values.push_back(curves.values.empty() ? six : continued(six, curves.values.back()));
  }
  return curves;
}

ValueScale value_scale(const std::array<std::array<double, 2>, 3>& ranges, int ticks, double least_span) {
  // The margin holds what rounding the middles adds: a sixth of a step at most.
  double span = least_span;
  for (const auto& [least, greatest] : ranges) span = std::max(span, 1.2 * (greatest - least));
  const double least_step = span / (2 * ticks + 1);
  const double exponent = std::floor(std::log10(least_step / 3));
  const double unit = std::pow(10, exponent);
  constexpr std::array<double, 9> kRoundSteps{4, 5, 6, 8, 10, 15, 20, 25, 30};
  const double units = *std::lower_bound(kRoundSteps.begin(), kRoundSteps.end() - 1, least_step / unit);
  const double grain = units > 10 ? 5 * unit : unit;
  ValueScale scale{
      .step = units * unit, .ticks = ticks, .decimals = std::max(-static_cast<int>(exponent), 0)};
  for (int curve = 0; curve < 3; ++curve)
    scale.middles[curve] = grain * std::round((ranges[curve][0] + ranges[curve][1]) / 2 / grain);
  return scale;
}

}  // namespace bonetrack::ui
