#include "libtracker/geometry/pose.h"

#include <Eigen/Geometry>

#include "libtracker/geometry/eigen.h"

namespace bonetrack {

Mat3 rotation_from_vector(const Vec3& axis_angle) {
  const double angle = norm(axis_angle);
  if (angle == 0) return {};
  return from_eigen(Eigen::AngleAxisd(angle, to_eigen(axis_angle / angle)).toRotationMatrix());
}

Vec3 rotation_vector(const Mat3& rotation) {
  const Eigen::AngleAxisd axis_angle(to_eigen(rotation));
  return axis_angle.angle() * from_eigen(axis_angle.axis());
}

Pose pose_from_six(const SixNumbers& six) {
  return {rotation_from_vector({0, 0, radians(six[3])}) * rotation_from_vector({0, radians(six[4]), 0}) *
              rotation_from_vector({radians(six[5]), 0, 0}),
          {six[0], six[1], six[2]}};
}

SixNumbers six_from_pose(const Pose& pose) {
  const Mat3& r = pose.rotation;
  const double level = std::hypot(r[0][0], r[1][0]);
  const double yaw = level > 1e-14 ? std::atan2(r[1][0], r[0][0]) : 0;
  // Roll comes from what yaw leaves over, so the three angles give the rotation back at a pitch of 90 too.
  const Mat3 rest = rotation_from_vector({0, 0, -yaw}) * r;
  const Vec3& t = pose.translation;
  return {t.x,
          t.y,
          t.z,
          degrees(yaw),
          degrees(std::atan2(-r[2][0], level)),
          degrees(std::atan2(-rest[1][2], rest[1][1]))};
}

Pose moved(const Pose& pose, const Vec3& centre, const Motion& motion) {
  const Mat3 rotation = rotation_from_vector(motion.rotation_radians) * pose.rotation;
  return {rotation, pose * centre + motion.translation_mm - rotation * centre};
}

Motion motion_between(const Pose& from, const Pose& to, const Vec3& centre) {
  return {to * centre - from * centre, rotation_vector(to.rotation * transposed(from.rotation))};
}

Pose blend(const Pose& from, const Pose& to, const Vec3& centre, double fraction) {
  const Motion whole = motion_between(from, to, centre);
  return moved(from, centre, {fraction * whole.translation_mm, fraction * whole.rotation_radians});
}

PoseError pose_error(const Pose& a, const Pose& b, const Vec3& centre) {
  const Motion motion = motion_between(a, b, centre);
  return {norm(motion.translation_mm), degrees(norm(motion.rotation_radians))};
}

}  // namespace bonetrack
