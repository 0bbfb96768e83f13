#pragma once

#include <optional>

#include "libtracker/segmentation/intensity_scale.h"
#include "libtracker/segmentation/operations/grid.h"
#include "libtracker/segmentation/voxel_grid.h"

namespace bonetrack {

struct SegmentationOptions {
  /// The value above which a voxel is bone, as the scan stores it. Unset: 90 HU above muscle, or the like.
  std::optional<double> threshold{};
  /// The edge of the working scan's voxels. Unset: 1 mm for a human's bones, and less for smaller ones.
  std::optional<double> detail_mm{};
};

/// The part of a CT that holds bone, in cubic voxels and on the common scale. Its voxel is the unit of every
/// length in the segmentation, so a mouse is treated as a small human. Its outermost voxels repeat their
/// neighbours, and belong to no bone.
struct WorkingScan {
  Grid<float> values{};    ///< Smoothed just enough for the scan's noise.
  Grid<float> blurred{};   ///< By one voxel.
  Affine ct_from_voxel{};  ///< To the CT's column, row and page, along which its axes run.
  IntensityScale scale{};
  double voxel_mm = 1;
  double sharpening = 0;  ///< The amount of unsharp masking that its joint spaces need.
  float threshold = 0;    ///< Of bone, on the common scale.
};

/// Without voxels if the scan has no bone.
WorkingScan working_scan_of(const Scan& ct, const SegmentationOptions& options);

WorkingScan sharpened(WorkingScan scan);

/// All but the outermost voxels.
inline VoxelBlock inner_block(const VoxelIndex& size) {
  return {{1, 1, 1}, {size[0] - 1, size[1] - 1, size[2] - 1}};
}

/// Calls `visit(at)` for the block's voxels, in the order in which a grid stores them.
template <class Visit>
void for_each_place(const VoxelBlock& block, const Visit& visit) {
  for (int page = block.first[2]; page < block.end[2]; ++page) {
    for (int row = block.first[1]; row < block.end[1]; ++row) {
      for (int column = block.first[0]; column < block.end[0]; ++column) visit(VoxelIndex{column, row, page});
    }
  }
}

/// Trilinear, at a position that is first brought inside the grid.
template <class Value>
double interpolate(const Grid<Value>& grid, const Vec3& at) {
  VoxelIndex first{};
  Vec3 past;
  for (int axis = 0; axis < 3; ++axis) {
    const double inside = std::clamp(at[axis], 0.0, grid.size[axis] - 1.0);
    first[axis] = std::min(static_cast<int>(inside), grid.size[axis] - 2);
    past[axis] = inside - first[axis];
  }
  const auto [column, row, page] = grid.strides();
  const auto along_row = [&](int index) { return grid[index] + past.x * (grid[index + 1] - grid[index]); };
  const auto in_page = [&, step = row](int index) {
    return (1 - past.y) * along_row(index) + past.y * along_row(index + step);
  };
  return (1 - past.z) * in_page(grid.index(first)) + past.z * in_page(grid.index(first) + page);
}

}  // namespace bonetrack
