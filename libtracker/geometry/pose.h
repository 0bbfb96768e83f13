#pragma once

#include <array>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

/// A rigid transform in mm, named by both coordinate systems: `world_from_bone * point_in_bone` is a point in
/// the world.
struct Pose {
  Mat3 rotation{};
  Vec3 translation{};

  bool operator==(const Pose&) const = default;
};

inline Vec3 operator*(const Pose& pose, const Vec3& point) {
  return pose.rotation * point + pose.translation;
}
inline Pose operator*(const Pose& a, const Pose& b) {
  return {a.rotation * b.rotation, a * b.translation};
}
inline Pose inverse(const Pose& pose) {
  const Mat3 rotation = transposed(pose.rotation);
  return {rotation, -(rotation * pose.translation)};
}
inline Affine to_affine(const Pose& pose) {
  return {pose.rotation, pose.translation};
}

/// The rotation about the direction of `axis_angle` by its length in radians, and back.
Mat3 rotation_from_vector(const Vec3& axis_angle);
Vec3 rotation_vector(const Mat3& rotation);

/// x, y, z in mm, then yaw, pitch and roll in degrees, with R = Rz(yaw) Ry(pitch) Rx(roll).
using SixNumbers = std::array<double, 6>;
Pose pose_from_six(const SixNumbers& six);
SixNumbers six_from_pose(const Pose& pose);

/// A small motion in world axes: a rotation about a bone's centre, and a translation of that centre.
struct Motion {
  Vec3 translation_mm{};
  Vec3 rotation_radians{};
};

/// `centre` is in the bone's coordinate system in all of these.
Pose moved(const Pose& pose, const Vec3& centre, const Motion& motion);
Motion motion_between(const Pose& from, const Pose& to, const Vec3& centre);
/// The centre follows a line and the rotation a slerp. A `fraction` outside 0..1 extrapolates.
Pose blend(const Pose& from, const Pose& to, const Vec3& centre, double fraction);

struct PoseError {
  double mm = 0;
  double degrees = 0;

  /// The defaults are the limits that the field accepts.
  [[nodiscard]] bool within(double limit_mm = 1, double limit_degrees = 2) const {
    return mm <= limit_mm && degrees <= limit_degrees;
  }
  bool operator==(const PoseError&) const = default;
};

/// The distance between the centre under each pose, and the angle of the rotation between them.
PoseError pose_error(const Pose& a, const Pose& b, const Vec3& centre);

}  // namespace bonetrack
