#pragma once

#include <optional>
#include <span>
#include <vector>

#include "libtracker/synthetic/labelled_ct.h"

namespace bonetrack::synthetic {

/// A labelled bone as it lies in the CT.
struct JointedBone {
  std::vector<Vec3> points{};  ///< A few hundred, evenly spread; none if the CT holds nothing of it.
  double volume_mm3 = 0;
  Vec3 centre{};
  int parent = -1;
  Vec3 pivot{};                    ///< It rotates against its parent about this point.
  bool beyond_main_joint = false;  ///< The main joint carries it.
};

/// How the bones of a CT hang together, read from their shapes alone.
struct Articulation {
  std::vector<JointedBone> bones{};
  std::vector<int> order{};  ///< Those that have points, parents first.
  int main_bone = -1;        ///< Its joint with its parent is the main one; -1 where there is only one bone.
  Vec3 main_axis{};          ///< A positive rotation about it folds the limb.
};

/// `joint` is as in LimbOptions, and both its bones must have voxels.
Articulation articulate(const LabelledCt& source, const std::optional<std::array<int, 2>>& joint);

double distance_to(std::span<const Vec3> points, const Vec3& from);

}  // namespace bonetrack::synthetic
