#pragma once

#include <memory>

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// The closed outer surface of a volume's non-zero voxels, wound outwards. Enclosed cavities are filled, and
/// a volume of more than `most_cells` along a side is averaged down first. Empty for an empty volume.
Mesh volume_surface(const Volume& volume, int most_cells = 256);

/// The surface that the trial names for the bone, or else that of its volume. Throws InputError for a bone
/// that has no surface.
std::shared_ptr<const Mesh> surface_of(const Bone& bone, int most_cells = 256);

/// The same from all the voxels of a long bone too, for measuring on. Only a volume of over 100 million is
/// averaged down.
std::shared_ptr<const Mesh> fine_surface_of(const Bone& bone);

}  // namespace bonetrack
