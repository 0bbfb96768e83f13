#pragma once

#include <span>
#include <vector>

#include "libtracker/scene/volume.h"

namespace bonetrack {

/// The voxels that `split_at_joint_spaces` may look at around each one that it is given.
constexpr int kJointSpaceReach = 2;

/// Groups voxels of bone so that no group crosses a joint space: a sheet that is darker than the bone on both
/// its sides. `bone` has their indices in `ct`, ascending, and none within `kJointSpaceReach` of its faces.
/// `soft` is the value of soft tissue, which they all exceed. A group of up to `fragment_voxels` joins a
/// neighbour more readily.
std::vector<std::vector<int>> split_at_joint_spaces(const Volume& ct, std::span<const int> bone, double soft,
                                                    double fragment_voxels);

}  // namespace bonetrack
