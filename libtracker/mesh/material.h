// How a shape with no densities, a mesh or a mask, is drawn.
#pragma once

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Whether all its voxels that are not 0 have one value.
bool is_mask(const Volume& volume);

/// Of a bone whose volume is its solid. Natural bone is a cortex around a faint marrow.
Bone as_natural_bone(Bone solid);
Bone as_metal(Bone solid);

}  // namespace bonetrack
