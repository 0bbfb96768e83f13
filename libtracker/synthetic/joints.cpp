#include "libtracker/synthetic/joints.h"

#include <limits>

namespace bonetrack::synthetic {
namespace {

// About the bone's length, width and depth.
constexpr Vec3 kJointRadians{radians(5), radians(16), radians(9)};
constexpr Vec3 kBesideRadians{radians(6), radians(1.5), radians(1.5)};
constexpr Vec3 kSlideMm{0.6, 0.3, 0.3};

}  // namespace

Vec3 Sway::at(double time) const {
  Vec3 sum;
  for (int axis = 0; axis < 3; ++axis) {
    sum += amplitude[axis] * std::sin(frequency[axis] * time + phase[axis]) * axes[axis];
  }
  return sum;
}

Sway random_sway(const Mat3& axes, const Vec3& amplitude, Random& random) {
  Sway sway{axes, amplitude};
  for (int axis = 0; axis < 3; ++axis) {
    sway.frequency[axis] = random.uniform(0.7, 1.3);
    sway.phase[axis] = random.uniform(0, radians(360));
  }
  return sway;
}

Joints::Joints(const Skeleton& skeleton, Random& random) : skeleton_(&skeleton) {
  constexpr int kMostNarrowings = 12;
  std::vector<int> wholes;
  for (const Member& member : skeleton.members) {
    if (member.link != Link::kPart) wholes.push_back(static_cast<int>(joints_.size()));
    const Mat3& axes = member.body.axes;
    joints_.push_back(
        {random_sway(axes, member.link == Link::kJoint ? kJointRadians : kBesideRadians, random),
         random_sway(axes, kSlideMm, random),
         member.link == Link::kJoint || member.link == Link::kBeside ? 1.0 : 0.0});
  }
  for (const int a : wholes) {
    for (const int b : wholes) {
      for (int round = 0; a < b && round < kMostNarrowings && collide(a, b); ++round) narrow_between(a, b);
    }
  }
}

std::vector<Pose> Joints::at(double time) const {
  std::vector<Pose> moves(joints_.size());
  for (const int index : skeleton_->order) {
    const Member& member = skeleton_->members[index];
    if (member.parent < 0) continue;
    const Joint& joint = joints_[index];
    const Motion motion{joint.range * joint.slide_mm.at(time), joint.range * joint.rotation_radians.at(time)};
    moves[index] = moves[member.parent] * moved({}, member.joint, motion);
  }
  return moves;
}

bool Joints::collide(int a, int b) const {
  constexpr int kMoments = 80;
  constexpr int kGrazingPoints = 3;  // Bones that touch share a few voxels, whichever way they slide.
  const Body& first = skeleton_->members[a].body;
  const Body& second = skeleton_->members[b].body;
  const int too_many = overlap(first, {}, second, std::numeric_limits<int>::max()) + kGrazingPoints;
  for (int moment = 0; moment < kMoments; ++moment) {
    const std::vector<Pose> moves = at(3.7 * moment);
    if (overlap(first, inverse(moves[b]) * moves[a], second, too_many) >= too_many) return true;
  }
  return false;
}

void Joints::narrow_between(int a, int b) {
  // Joints above both bones carry them together, and cancel here.
  std::vector<bool> between(joints_.size());
  for (const int end : {a, b}) {
    for (int index = end; index >= 0; index = skeleton_->members[index].parent) between[index].flip();
  }
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    if (between[index]) joints_[index].range *= 0.75;
  }
}

}  // namespace bonetrack::synthetic
