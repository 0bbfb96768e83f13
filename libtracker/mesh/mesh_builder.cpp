#include "libtracker/mesh/mesh_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "libtracker/base/error.h"

namespace bonetrack {

void check_triangle_count(const std::filesystem::path& file, std::size_t count) {
  if (count > kMaxTriangles)
    throw InputError(file, fmt::format("it has more than {} triangles; decimate it", kMaxTriangles));
}

void MeshBuilder::add(const std::array<Vec3, 3>& triangle) {
  constexpr double kFarthestMm = 1e9;
  const std::size_t count = corners_.size() / 3;
  check_triangle_count(file_, count + 1);
  for (const Vec3& corner : triangle) {
    const bool sane = norm(corner) < kFarthestMm;
    if (!sane) {
      throw InputError(
          file_,
          fmt::format("triangle {} has a corner at ({}, {}, {}); the file is damaged, so export it again",
                      count + 1, corner.x, corner.y, corner.z));
    }
    corners_.push_back(corner);
  }
}

Mesh MeshBuilder::finish() const {
  std::vector<int> by_position(corners_.size());
  std::iota(by_position.begin(), by_position.end(), 0);
  std::ranges::sort(by_position, {}, [&](int corner) {
    return std::tie(corners_[corner].x, corners_[corner].y, corners_[corner].z);
  });
  Mesh mesh;
  mesh.triangles.resize(corners_.size() / 3);
  for (const int corner : by_position) {
    if (mesh.vertices.empty() || mesh.vertices.back() != corners_[corner])
      mesh.vertices.push_back(corners_[corner]);
    mesh.triangles[corner / 3][corner % 3] = static_cast<int>(mesh.vertices.size()) - 1;
  }
  std::erase_if(mesh.triangles,
                [](const std::array<int, 3>& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
  if (mesh.triangles.empty())
    throw InputError(file_, "it holds no triangles; export the surface, not only its points");
  return mesh;
}

}  // namespace bonetrack
