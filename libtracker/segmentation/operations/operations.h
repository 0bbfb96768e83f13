// The standard operations on images. Lengths are in voxels.
#pragma once

#include "libtracker/segmentation/operations/grid.h"

namespace bonetrack {

/// By a Gaussian.
Grid<float> smoothed(const Grid<float>& image, double sigma);

/// From each voxel to the nearest that is outside the mask, squared, and at most `reach` squared. What lies
/// past the grid's faces does not count as outside.
Grid<std::uint8_t> squared_depths(const Mask& mask, int reach);

/// By a ball, whose radius is under 15.
Mask dilated(const Mask& mask, double radius);
Mask eroded(const Mask& mask, double radius);

struct Components {
  Grid<std::uint32_t> numbers{};  ///< From 1; 0 outside the mask.
  std::vector<int> sizes{};       ///< By number; that of 0 is 0.
};

/// Voxels are connected by their faces.
Components components_of(const Mask& mask);

}  // namespace bonetrack
