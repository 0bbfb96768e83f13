#include "libtracker/estimation/contact.h"

namespace bonetrack {
namespace {

/// Segmentations are generous by about this much, so a shallower overlap is free.
constexpr double kFreeDepthVoxels = 0.6;
/// An overlap this much deeper costs as much as one standard deviation of the images' evidence.
constexpr double kOverlapSpreadVoxels = 0.3;

}  // namespace

Contact::Contact(const Skeleton& skeleton) : skeleton_(&skeleton) {
  for (const int piece : skeleton.order()) {
    if (skeleton.kind(piece) != PieceKind::kUnreported) fields_.emplace(piece, *skeleton.bone(piece).volume);
  }
}

ContactTerm Contact::term(const Trajectories& trajectories, int piece, int frame) const {
  ContactTerm term;
  if (!fields_.contains(piece)) return term;
  const Pose& pose = trajectories[piece].poses[frame];
  for (const auto& [other, field] : fields_) {
    if (skeleton_->are_nested(piece, other) || trajectories[other].run_at(frame) == nullptr) continue;
    const Vec3 edges = voxel_size(*skeleton_->bone(other).volume);
    const double voxel_mm = std::max({edges.x, edges.y, edges.z});
    const Pose& other_pose = trajectories[other].poses[frame];
    const Pose other_from_own = inverse(other_pose) * pose;
    std::vector<std::pair<double, Twist>> contacts;
    for (const Vec3& point : fields_.at(piece).surface()) {
      const double excess = field.depth(other_from_own * point) - kFreeDepthVoxels * voxel_mm;
      if (excess <= 0) continue;
      const Vec3 inward = other_pose.rotation * field.slope(other_from_own * point);
      const Vec3 torque = cross(pose.rotation * (point - skeleton_->centre(piece)), inward);
      contacts.emplace_back(excess, twist_of({inward, torque}, 1 / skeleton_->shape(piece).radius_mm));
    }
    for (const auto& [excess, rate] : contacts) {
      const double weight =
          1 / (std::pow(kOverlapSpreadVoxels * voxel_mm, 2) * static_cast<double>(contacts.size()));
      term.cost += weight * excess * excess / 2;
      term.pull -= weight * excess * rate;
      term.information += weight * rate * rate.transpose();
    }
  }
  return term;
}

}  // namespace bonetrack
