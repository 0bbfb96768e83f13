#pragma once

// The ways in which results describe a rotation.

#include <optional>
#include <string_view>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// x, y, z, w.
using Quaternion = std::array<double, 4>;

/// Of a rotation's two unit quaternions, the one nearer to `previous`.
Quaternion quaternion_near(const Mat3& rotation, const Quaternion& previous);
/// Its length does not matter.
Mat3 rotation_from(const Quaternion& quaternion);

/// Three different axes, 0 being x.
using AxisOrder = std::array<int, 3>;

/// From such as "zxy", in any case. Throws InputError.
AxisOrder parse_axis_order(std::string_view letters);

/// The angles a, b, c in degrees, for which the rotation is R(order[0], a) R(order[1], b) R(order[2], c).
/// b lies within 90 degrees of 0, and a and c within 180 of those of `previous`, so that curves do not jump.
Vec3 cardan_angles(const Mat3& rotation, const AxisOrder& order, const Vec3& previous = {});

/// A rigid motion as a rotation about a line and a translation along it.
struct HelicalAxis {
  Vec3 direction{};
  Vec3 point{};  ///< The line's nearest to the origin.
  double degrees = 0;
  double slide_mm = 0;
};

/// Empty for a motion with next to no rotation, which has no such line.
std::optional<HelicalAxis> helical_axis(const Pose& motion);

}  // namespace bonetrack
