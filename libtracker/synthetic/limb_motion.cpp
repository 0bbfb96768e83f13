#include "libtracker/synthetic/limb_motion.h"

#include <algorithm>

#include "libtracker/synthetic/streams.h"

namespace bonetrack::synthetic {
namespace {

/// From 1 to 6 degrees either way, but no more than a long bone's far end has room for.
double small_joint_radians(const JointedBone& bone, Random& random) {
  constexpr double kRoomMm = 6;
  double reach = kRoomMm;
  for (const Vec3& point : bone.points) reach = std::max(reach, norm(point - bone.pivot));
  return std::max(radians(1), std::min(radians(random.uniform(1, 6)), kRoomMm / reach));
}

Mat3 random_axes(Random& random) {
  return rotation_from_vector(2 * random_vector(random));
}

}  // namespace

LimbMotion::LimbMotion(Articulation tree, const std::vector<std::pair<int, Vec3>>& kept_in_view,
                       const LimbOptions& options)
    : tree_(std::move(tree)),
      radians_per_frame_(radians(360) / options.period_frames),
      swing_radians_(radians(options.swing_degrees)),
      bend_radians_(radians(options.bend_degrees)) {
  Random random = random_for(options.seed, Stream::kMotion);
  swing_phase_ = random.uniform(0, radians(360));
  translation_mm_ = random_sway({}, options.sway_mm * Vec3{1, 1, 1}, random);
  rotation_radians_ = random_sway({}, radians(options.sway_degrees) * Vec3{1, 1, 1}, random);
  // The pose in the scanner is then no clue to the pose in the world.
  world_from_limb_.rotation = random_axes(random);
  for (const JointedBone& bone : tree_.bones) {
    const Mat3 axes = random_axes(random);
    const double range = small_joint_radians(bone, random);
    joints_.push_back(random_sway(axes, range * Vec3{1, 0.5, 0.5}, random));
  }
  const std::vector<Pose> rest = at_rest();
  Vec3 sum;
  for (const auto& [bone, point] : kept_in_view) sum += rest[bone] * point;
  world_from_limb_.translation = -sum / static_cast<double>(kept_in_view.size());
}

std::vector<Pose> LimbMotion::posed(double moment, double range) const {
  const double time = radians_per_frame_ * moment;
  const auto rotated = [](const Vec3& pivot, const Vec3& rotation) {
    return moved({}, pivot, {.rotation_radians = rotation});
  };
  Pose root = moved({}, {}, {range * translation_mm_.at(time), range * rotation_radians_.at(time)}) *
              world_from_limb_;
  const double swing = range * swing_radians_ * std::sin(time + swing_phase_);
  // The two sides of the main joint share its swing, which keeps both in the field.
  if (tree_.main_bone >= 0)
    root = root * rotated(tree_.bones[tree_.main_bone].pivot, -0.5 * swing * tree_.main_axis);

  std::vector<Pose> poses(tree_.bones.size(), root);
  for (const int index : tree_.order) {
    const JointedBone& bone = tree_.bones[index];
    if (bone.parent < 0) continue;
    Vec3 play = range * joints_[index].at(time);
    Vec3 hinge;
    if (index == tree_.main_bone) {
      play = play - dot(play, tree_.main_axis) * tree_.main_axis;
      hinge = (bend_radians_ + swing) * tree_.main_axis;
    }
    poses[index] = poses[bone.parent] * rotated(bone.pivot, hinge) * rotated(bone.pivot, play);
  }
  return poses;
}

}  // namespace bonetrack::synthetic
