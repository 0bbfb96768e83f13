#include "libtracker/estimation/contact.h"

#include <algorithm>

#include "libtracker/estimation/depth_field.h"

namespace bonetrack {
namespace {

/// Segmentations are generous by about this much, so a shallower overlap is free.
constexpr double kFreeDepthMm = 0.5;
/// An overlap this much deeper costs as much as one standard deviation of the images' evidence.
constexpr double kOverlapSpreadMm = 0.25;
constexpr int kRounds = 4;

struct Equations {
  Matrix6 curvature{};
  Vector6 push{};
};

/// The mean squared overlap of one bone's surface with another, linear in the first one's motion.
void add_overlap(Equations& equations, const DepthField& own, const Pose& pose, const Vec3& centre,
                 const DepthField& other, const Pose& other_pose) {
  const Pose other_from_own = inverse(other_pose) * pose;
  std::vector<std::pair<double, Vector6>> contacts;
  for (const Vec3& point : own.surface()) {
    const double excess = other.depth(other_from_own * point) - kFreeDepthMm;
    if (excess <= 0) continue;
    const Vec3 inward = other_pose.rotation * other.slope(other_from_own * point);
    const Vec3 torque = cross(pose.rotation * (point - centre), inward);
    contacts.emplace_back(excess, Vector6{inward.x, inward.y, inward.z, torque.x, torque.y, torque.z});
  }
  for (const auto& [excess, rate] : contacts) {
    const double weight = 1 / (kOverlapSpreadMm * kOverlapSpreadMm * static_cast<double>(contacts.size()));
    for (int row = 0; row < 6; ++row) {
      equations.push[row] -= weight * excess * rate[row];
      for (int column = 0; column < 6; ++column)
        equations.curvature[row][column] += weight * rate[row] * rate[column];
    }
  }
}

}  // namespace

void ease_contacts(const Trial& trial, const Survey& survey, Tracks& tracks) {
  std::map<int, DepthField> fields;
  for (const auto& [bone, measurements] : survey.measurements)
    fields.emplace(bone, *trial.bones[bone].volume);
  const Tracks measured = tracks;
  for (int visit = 0; visit < trial.frame_count() * kRounds; ++visit) {
    const int frame = visit / kRounds;
    for (const auto& [bone, measurements] : survey.measurements) {
      std::optional<Pose>& pose = tracks[bone][frame];
      const std::optional<Pose>& anchor = measured[bone][frame];
      if (!pose || !anchor) continue;
      const Vec3& centre = trial.bones[bone].centre;
      const Matrix6& information = measurements[frame].evidence.information;
      const auto [translation, rotation] = motion_between(*pose, *anchor, centre);
      Equations equations{information, multiply(information, {translation.x, translation.y, translation.z,
                                                              rotation.x, rotation.y, rotation.z})};
      for (const auto& [other, field] : fields) {
        const std::optional<Pose>& other_pose = tracks[other][frame];
        const bool is_nested = other == bone || survey.nested_volumes.contains({bone, other}) ||
                               survey.nested_volumes.contains({other, bone});
        if (other_pose && !is_nested)
          add_overlap(equations, fields.at(bone), *pose, centre, field, *other_pose);
      }
      const Vector6 step = multiply(matrix_power(equations.curvature, -1, 1e-2), equations.push);
      pose = moved(*pose, centre, {{step[0], step[1], step[2]}, {step[3], step[4], step[5]}});
    }
  }
}

}  // namespace bonetrack
