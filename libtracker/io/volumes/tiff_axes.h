#pragma once

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Gives a bone the frame that a TIFF of its volume would have, so that a .cfg can hold it, and changes
/// `world_from_bone` so that it stays in place. Opaque bones are written as meshes, and are left alone.
/// Throws InputError for a sheared grid.
void move_to_tiff_axes(Bone& bone, Pose& world_from_bone);

}  // namespace bonetrack
