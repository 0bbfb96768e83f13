#include "libtracker/geometry/rotations.h"

#include <algorithm>
#include <numeric>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"

namespace bonetrack {

Quaternion quaternion_near(const Mat3& rotation, const Quaternion& previous) {
  const Vec3 axis_angle = rotation_vector(rotation);
  const double angle = norm(axis_angle);
  const Vec3 part = angle == 0 ? Vec3{} : std::sin(angle / 2) / angle * axis_angle;
  const Quaternion q{part.x, part.y, part.z, std::cos(angle / 2)};
  const bool far = std::inner_product(q.begin(), q.end(), previous.begin(), 0.0) < 0;
  return far ? Quaternion{-q[0], -q[1], -q[2], -q[3]} : q;
}

Mat3 rotation_from(const Quaternion& quaternion) {
  const Vec3 part{quaternion[0], quaternion[1], quaternion[2]};
  const double sine = norm(part);
  return sine == 0 ? Mat3{} : rotation_from_vector(2 * std::atan2(sine, quaternion[3]) / sine * part);
}

AxisOrder parse_axis_order(std::string_view letters) {
  const std::string lower = lower_case(letters);
  if (!std::ranges::is_permutation(lower, std::string_view("xyz")))
    throw InputError(excerpt(letters) + " is no order of axes; give x, y and z once each, as in zxy");
  return {lower[0] - 'x', lower[1] - 'x', lower[2] - 'x'};
}

Vec3 cardan_angles(const Mat3& rotation, const AxisOrder& order, const Vec3& previous) {
  // With the axes renamed so that the order reads z, y, x, these are yaw, pitch and roll. A renaming that is
  // a mirror image reverses the sense of every rotation.
  Mat3 renamed;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      renamed[row][column] = rotation[order[2 - row]][order[2 - column]];
  }
  const double sense = (order[2] + 1) % 3 == order[1] ? 1 : -1;
  const SixNumbers six = six_from_pose({renamed, {}});
  Vec3 angles = sense * Vec3{six[3], six[4], six[5]};
  for (const int i : {0, 2}) angles[i] += 360 * std::round((previous[i] - angles[i]) / 360);
  return angles;
}

std::optional<HelicalAxis> helical_axis(const Pose& motion) {
  const Vec3 axis_angle = rotation_vector(motion.rotation);
  const double angle = norm(axis_angle);
  if (angle < radians(0.01)) return std::nullopt;
  const Vec3 direction = axis_angle / angle;
  const double slide = dot(direction, motion.translation);
  const Vec3 across = motion.translation - slide * direction;
  return HelicalAxis{direction, 0.5 * (across + cross(direction, across) / std::tan(angle / 2)),
                     degrees(angle), slide};
}

}  // namespace bonetrack
