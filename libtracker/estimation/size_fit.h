// Whether the bones are as large in the images as their volumes say.
#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/options.h"

namespace bonetrack {

/// Factors for a volume's voxel size.
struct SizeFit {
  double in_slices = 1;
  double between_slices = 1;
  double gain = 0;  ///< The share of the cost that they take away.
};

/// The factors, shared by `bones`, with which they fit best in `frames`, from `poses`. It takes two cameras.
SizeFit fit_size(gpu::Device& device, const Trial& trial, const std::vector<int>& bones, Tracks poses,
                 const std::vector<int>& frames, const FitLimits& limits, const Job& job);

}  // namespace bonetrack
