#include "libtracker/mesh/ray_hit.h"

#include <algorithm>

#include "libtracker/mesh/subdivide.h"
#include "libtracker/mesh/triangles.h"

namespace bonetrack {

std::optional<double> first_hit(const Mesh& surface, const Ray& ray) {
  std::optional<double> first;
  for (const auto& corners : surface.triangles) {
    const Vec3& start = surface.vertices[corners[0]];
    const Mat3 edges = from_columns(surface.vertices[corners[1]] - start,
                                    surface.vertices[corners[2]] - start, -ray.direction);
    const auto [u, v, depth] = inverse(edges) * (ray.origin - start);
    if (u >= 0 && v >= 0 && u + v <= 1 && depth > 0 && (!first || depth < *first)) first = depth;
  }
  return first;
}

std::vector<Vec3> patch_around(const Mesh& surface, const Vec3& point, double radius_mm, int most) {
  std::vector<std::pair<std::array<int, 3>, Vec3>> near;
  Vec3 facing;
  double least = radius_mm;
  for (const auto& corners : surface.triangles) {
    const Triangle triangle{surface.vertices[corners[0]], surface.vertices[corners[1]],
                            surface.vertices[corners[2]]};
    const Vec3 edges[]{triangle[1] - triangle[0], triangle[2] - triangle[0]};
    if (norm(triangle[0] - point) > radius_mm + norm(edges[0]) + norm(edges[1])) continue;
    const double distance = triangle_distance(triangle, {point, point, point});
    if (distance >= radius_mm) continue;
    near.emplace_back(corners, normalized(cross(edges[0], edges[1])));
    if (distance >= least) continue;
    least = distance;
    facing = near.back().second;
  }
  Mesh part{surface.vertices};
  for (const auto& [corners, normal] : near) {
    if (dot(normal, facing) > 0.4) part.triangles.push_back(corners);
  }
  part = subdivided(std::move(part), radius_mm / 2);
  // Each candidate has its distance from the nearest point that is taken, and the furthest is taken next.
  std::vector<std::pair<double, Vec3>> candidates;
  for (const auto& corners : part.triangles) {
    for (const int corner : corners) {
      const double distance = norm(part.vertices[corner] - point);
      if (distance <= radius_mm) candidates.emplace_back(distance, part.vertices[corner]);
    }
  }
  std::vector<Vec3> patch{point};
  while (std::ssize(patch) < most && !candidates.empty()) {
    const auto furthest = std::ranges::max(candidates, {}, &std::pair<double, Vec3>::first);
    if (furthest.first == 0) break;
    patch.push_back(furthest.second);
    for (auto& [distance, candidate] : candidates)
      distance = std::min(distance, norm(candidate - patch.back()));
  }
  return patch;
}

}  // namespace bonetrack
