#pragma once

#include <string>

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// An opaque bone that keeps its surface; its centre is the centroid of the solid.
/// Throws InputError for a surface that encloses nothing or cannot be in mm.
Bone mesh_bone(std::string name, Mesh surface);

}  // namespace bonetrack
