#pragma once

#include "libtracker/scene/mesh.h"

namespace bonetrack::test {

/// A closed box of twelve triangles, wound outwards. Triangles 2 k and 2 k + 1 make a face, and faces
/// 2 k and 2 k + 1 are opposite.
inline Mesh box_mesh(const Vec3& low, const Vec3& high) {
  Mesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    mesh.vertices.push_back({corner % 2 == 0 ? low.x : high.x, corner / 2 % 2 == 0 ? low.y : high.y,
                             corner < 4 ? low.z : high.z});
  }
  mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

}  // namespace bonetrack::test
