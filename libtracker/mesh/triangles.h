#pragma once

#include "libtracker/geometry/vector.h"

namespace bonetrack {

using Triangle = std::array<Vec3, 3>;

/// The least distance between two triangles; 0 where they cut each other. Either may have no area.
double triangle_distance(const Triangle& a, const Triangle& b);

}  // namespace bonetrack
