#pragma once

#include "libtracker/scene/mesh.h"
#include "libtracker/scene/volume.h"

namespace bonetrack {

/// The solid that a surface encloses, on a grid in the mesh's coordinate system: 65535 inside, and in
/// proportion in a voxel that the surface cuts. The voxel is 0.3 mm, but the longest side gets 64 to 400 of
/// them. Holes, flipped or repeated triangles and overlapping shells do no harm. Throws InputError for a mesh
/// that cannot be in mm.
Volume voxelize(const Mesh& mesh);

}  // namespace bonetrack
