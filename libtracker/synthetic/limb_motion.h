#pragma once

#include <vector>

#include "libtracker/synthetic/articulation.h"
#include "libtracker/synthetic/joints.h"
#include "libtracker/synthetic/limb_options.h"

namespace bonetrack::synthetic {

/// A limb that sways about the world's origin while its joints move.
class LimbMotion {
 public:
  /// The mean of `kept_in_view`, which has a bone and a point of it in the CT, stays about the origin.
  LimbMotion(Articulation tree, const std::vector<std::pair<int, Vec3>>& kept_in_view,
             const LimbOptions& options);

  /// `world_from_ct` of each bone, at a moment that is counted in frames.
  [[nodiscard]] std::vector<Pose> at(double moment) const { return posed(moment, 1); }
  /// The same in the middle of every movement.
  [[nodiscard]] std::vector<Pose> at_rest() const { return posed(0, 0); }
  [[nodiscard]] const Articulation& tree() const { return tree_; }

 private:
  [[nodiscard]] std::vector<Pose> posed(double moment, double range) const;

  Articulation tree_;
  double radians_per_frame_;
  double swing_radians_;
  double bend_radians_;
  double swing_phase_ = 0;
  std::vector<Sway> joints_;
  Sway translation_mm_;
  Sway rotation_radians_;
  Pose world_from_limb_;
};

}  // namespace bonetrack::synthetic
