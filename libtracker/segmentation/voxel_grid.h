#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "libtracker/scene/volume.h"

namespace bonetrack {

/// Column, row and page.
using VoxelIndex = std::array<int, 3>;

inline Vec3 position(const VoxelIndex& at) {
  return {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
}

/// Voxels from `first` up to but not including `end`; none by default.
struct VoxelBlock {
  static constexpr int kFar = std::numeric_limits<int>::max();
  VoxelIndex first{kFar, kFar, kFar};
  VoxelIndex end{};

  [[nodiscard]] bool empty() const { return first[0] >= end[0] || first[1] >= end[1] || first[2] >= end[2]; }
  [[nodiscard]] VoxelIndex size() const { return {end[0] - first[0], end[1] - first[1], end[2] - first[2]}; }
  void include(const VoxelIndex& at) {
    for (int axis = 0; axis < 3; ++axis) {
      first[axis] = std::min(first[axis], at[axis]);
      end[axis] = std::max(end[axis], at[axis] + 1);
    }
  }
};

inline VoxelBlock whole(const Volume& grid) {
  return {{}, grid.size};
}

/// With `voxels` more on each side, as far as the grid goes.
inline VoxelBlock widened(VoxelBlock block, const Volume& grid, const VoxelIndex& voxels) {
  for (int axis = 0; axis < 3; ++axis) {
    block.first[axis] = std::max(0, block.first[axis] - voxels[axis]);
    block.end[axis] = std::min(grid.size[axis], block.end[axis] + voxels[axis]);
  }
  return block;
}

/// The block's grid, with no voxels yet.
inline Volume empty_part(const Volume& grid, const VoxelBlock& block) {
  Volume part{.size = block.size(),
              .full_scale = grid.full_scale,
              .bone_from_voxel = grid.bone_from_voxel * Affine{.offset = position(block.first)}};
  part.voxels.reserve(part.index(0, 0, part.size[2]));
  return part;
}

/// How far apart neighbours along each axis are stored.
inline std::array<std::size_t, 3> strides_of(const Volume& grid) {
  return {grid.index(1, 0, 0), grid.index(0, 1, 0), grid.index(0, 0, 1)};
}

/// Calls `visit(at, index)` for the block's voxels, in the order in which `grid` stores them.
template <class Visit>
void for_each_voxel(const Volume& grid, const VoxelBlock& block, const Visit& visit) {
  for (int page = block.first[2]; page < block.end[2]; ++page) {
    for (int row = block.first[1]; row < block.end[1]; ++row) {
      for (int column = block.first[0]; column < block.end[0]; ++column)
        visit(VoxelIndex{column, row, page}, grid.index(column, row, page));
    }
  }
}

}  // namespace bonetrack
