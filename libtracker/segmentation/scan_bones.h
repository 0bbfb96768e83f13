// All that is found in a CT before any seed is looked at.
#pragma once

#include <optional>

#include "libtracker/segmentation/bone_pieces.h"

namespace bonetrack {

struct ScanBones {
  WorkingScan scan{};
  BoneTissue tissue{};
  /// The first `bone_count` are taken for bones. The rest are specks, the table and the like, until a seed
  /// says otherwise.
  std::vector<Piece> pieces{};
  int bone_count = 0;
  Grid<std::int32_t> piece_at{};           ///< -1 for none.
  std::vector<std::vector<int>> bodies{};  ///< Of each bone, as `filled_body` gives it.

  /// The voxel of a piece that is nearest to a place, if one is near. A speck counts only if no bone is.
  [[nodiscard]] std::optional<int> voxel_near(const Vec3& place) const;
  /// From a voxel near the surface, where a seed could not grow, into its bone.
  [[nodiscard]] int inwards(int voxel) const;
  /// The voxel of these that lies deepest in the bone.
  [[nodiscard]] int middle_of(const std::vector<int>& voxels) const;
};

/// It has no pieces if the job is stopped.
ScanBones find_scan_bones(const Scan& ct, const SegmentationOptions& options, const Job& job);

}  // namespace bonetrack
