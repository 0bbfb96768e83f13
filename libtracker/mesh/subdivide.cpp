#include "libtracker/mesh/subdivide.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace bonetrack {

Mesh subdivided(Mesh mesh, double longest_mm) {
  // Whether an edge is halved depends on it alone, so the triangles on its two sides agree.
  std::unordered_map<std::int64_t, int> middles;
  std::vector<std::array<int, 3>> pending(mesh.triangles.rbegin(), mesh.triangles.rend());
  mesh.triangles.clear();
  while (!pending.empty()) {
    std::array<int, 3> corners = pending.back();
    pending.pop_back();
    std::array<double, 3> lengths{};
    for (int side = 0; side < 3; ++side)
      lengths[side] = norm(mesh.vertices[corners[(side + 1) % 3]] - mesh.vertices[corners[side]]);
    const auto longest = std::ranges::max_element(lengths);
    if (*longest <= longest_mm) {
      mesh.triangles.push_back(corners);
      continue;
    }
    std::ranges::rotate(corners, corners.begin() + (longest - lengths.begin()));
    const auto [from, to, apex] = corners;
    const auto [middle, is_new] = middles.try_emplace(
        std::int64_t{std::min(from, to)} << 32 | std::max(from, to), static_cast<int>(mesh.vertices.size()));
    if (is_new) mesh.vertices.push_back(0.5 * (mesh.vertices[from] + mesh.vertices[to]));
    pending.push_back({from, middle->second, apex});
    pending.push_back({middle->second, to, apex});
  }
  return mesh;
}

}  // namespace bonetrack
