#pragma once

#include <array>
#include <vector>

#include "libtracker/geometry/vector.h"

namespace bonetrack {

/// A triangle surface in the bone's coordinates, in mm.
struct Mesh {
  std::vector<Vec3> vertices{};
  std::vector<std::array<int, 3>> triangles{};
};

}  // namespace bonetrack
