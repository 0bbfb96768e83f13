#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

/// The Dice coefficients of segments of one CT, from samples; by the first list, and then by the second. The
/// maps may have other grids, and only one is in memory at a time.
std::vector<std::vector<double>> dice_between(const std::vector<BoneSource>& fresh,
                                              const std::vector<BoneSource>& old, const Job& job);

}  // namespace bonetrack
