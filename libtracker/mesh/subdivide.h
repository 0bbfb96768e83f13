#pragma once

#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// The same surface with its edges halved until none is longer than `longest_mm`. Its own vertices come
/// first.
Mesh subdivided(Mesh mesh, double longest_mm);

}  // namespace bonetrack
