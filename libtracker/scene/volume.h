#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

/// The density of one bone on a grid, 0 outside the bone and outside the grid.
struct Volume {
  std::array<int, 3> size{};            ///< Columns, rows, pages.
  std::vector<std::uint16_t> voxels{};  ///< The column varies fastest.
  int full_scale = 65535;               ///< The value that the classic operations take as 1.
  Affine bone_from_voxel{};             ///< From (column, row, page) to that voxel's centre in mm.

  [[nodiscard]] std::size_t index(int column, int row, int page) const {
    return (static_cast<std::size_t>(page) * size[1] + row) * size[0] + column;
  }
  [[nodiscard]] std::uint16_t at(int column, int row, int page) const {
    return voxels[index(column, row, page)];
  }
};

/// The length of a voxel's edges in mm.
Vec3 voxel_size(const Volume& volume);
/// The mean position of the non-zero voxels in the bone's coordinates; the middle of the grid if there is
/// none.
Vec3 centroid(const Volume& volume);
/// Trilinear density at a position in voxel coordinates.
double sample(const Volume& volume, const Vec3& voxel);

}  // namespace bonetrack
