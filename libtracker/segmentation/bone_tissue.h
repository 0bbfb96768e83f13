// What each voxel of a working scan is, before the bones are told apart.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/segmentation/working_scan.h"

namespace bonetrack {

enum class Tissue : std::uint8_t {
  kOther,
  kJointSpace,  ///< A dark sheet with bone on both sides. It belongs to neither, and tells that they are two.
  kGap,         ///< Dark, and too narrow to reach from outside. It may be marrow or a joint space.
  kOpenBone,    ///< Bright, near the outside.
  kInnerBone,   ///< Bright, or weak bone that the cortex encloses.
};

inline bool is_solid(Tissue tissue) {
  return tissue >= Tissue::kGap;
}

struct BoneTissue {
  Grid<Tissue> kinds{};
  /// How clearly a voxel lies in a dark sheet that is open to the outside, in units of `kValleyUnit`.
  Grid<std::uint8_t> valleys{};
  Grid<std::uint8_t> squared_depths{};  ///< Below the surface of what is solid.
  /// The voxels that are not `kOther`, ascending, and how bright each is with its valleys deepened.
  std::vector<int> members{};
  std::vector<float> heights{};
  int hollow_count = 0;  ///< Of the voxels that may be marrow, and are not solid.
};

/// A valley of this many steps is as likely to be a joint space as not.
constexpr double kValleyUnit = 32;
constexpr int kGreatestDepth = 15;

/// It is incomplete if the job is stopped.
BoneTissue bone_tissue_of(const WorkingScan& scan, const Job& job);

}  // namespace bonetrack
