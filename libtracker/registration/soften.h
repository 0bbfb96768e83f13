#pragma once

#include "libtracker/scene/volume.h"

namespace bonetrack {

/// A volume at the sharpness of one level of the pyramid, with as few voxels as that allows.
struct SoftVolume {
  Volume volume{};
  Vec3 variance_mm2{};  ///< Of the blur that its voxels hold, along each axis.
  int gain = 1;         ///< Its values over the original's.
};

/// Cropped to the bone, with values that use all sixteen bits.
SoftVolume as_soft(const Volume& volume);

/// A copy whose DRR is as blurred as a radiograph with pixels of this size; the same if it already is.
SoftVolume softened(SoftVolume source, double pixel_mm);

}  // namespace bonetrack
