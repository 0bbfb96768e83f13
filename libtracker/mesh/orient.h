#pragma once

#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// The same surface with each triangle once, wound anticlockwise as seen from outside the solid. A shell that
/// lies within the greatest one and is wound against it is taken for a cavity. Equal vertices must be joined.
Mesh oriented(Mesh mesh);

/// Oriented, and without the shells that lie within the greatest one, such as the inner wall of its cortex.
Mesh outer_surface(Mesh mesh);

/// An oriented surface with a fan of triangles over each hole.
Mesh capped(Mesh mesh);

}  // namespace bonetrack
