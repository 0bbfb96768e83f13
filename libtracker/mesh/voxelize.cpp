// Rays cross the mesh along each axis and count windings. A ray that does not come out as often as it went in
// has met a hole, and leaves its voxels to the other two axes, and those to the mesh with its holes capped.
#include "libtracker/mesh/voxelize.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/mesh/bounding_box.h"
#include "libtracker/mesh/orient.h"

namespace bonetrack {
namespace {

constexpr int kRays = 4;  // In each column of voxels.
/// No two share a row or a column, and the x and y values interleave, so that a face along the grid is placed
/// to an eighth of a voxel. Odd digits keep them off the round coordinates of designed parts.
constexpr std::array<Vec2, kRays> kRayOffsets{
    {{-0.4376, -0.0628}, {-0.1872, 0.4382}, {0.0626, -0.3124}, {0.3122, 0.1870}}};
constexpr int kFullRay = 60;
constexpr int kFull = kRays * kFullRay;
constexpr std::uint8_t kUnknown = 255;

struct Crossing {
  int ray = 0;  ///< Its column's index, times kRays, plus its place in the column.
  float depth = 0;
  int winding = 0;
};

/// Twice the area of (a, b, point). It is exactly opposite for (b, a), and never 0, so that a ray through an
/// edge meets one of the two triangles there.
double side_of(const Vec3& a, const Vec3& b, const Vec2& point) {
  const double area = (a.x - point.x) * (b.y - point.y) - (a.y - point.y) * (b.x - point.x);
  if (area != 0) return area;
  return std::tie(a.x, a.y) < std::tie(b.x, b.y) ? 1e-300 : -1e-300;
}

/// `points` are in voxels, with the rays along z.
std::vector<Crossing> find_crossings(const Mesh& mesh, const std::vector<Vec3>& points, int width) {
  constexpr double kMostColumns =
      2e7;  // Under all triangles together; an implant has under a hundredth of it.
  std::vector<Crossing> crossings;
  double columns = 0;
  for (const auto& [first, second, third] : mesh.triangles) {
    const Vec3& a = points[first];
    const Vec3& b = points[second];
    const Vec3& c = points[third];
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
    columns += std::abs(cross(b - a, c - a).z) / 2;
    if (columns > kMostColumns)
      throw InputError("the mesh is a tangle of overlapping triangles; repair it or export it again");
    for (int place = 0; place < kRays; ++place) {
      const Vec2 offset = kRayOffsets[place];
      for (int y = static_cast<int>(top - offset.y); y + offset.y <= bottom; ++y) {
        for (int x = static_cast<int>(left - offset.x); x + offset.x <= right; ++x) {
          const Vec2 point{x + offset.x, y + offset.y};
          const Vec3 weights{side_of(b, c, point), side_of(c, a, point), side_of(a, b, point)};
          if ((weights.x > 0) != (weights.y > 0) || (weights.x > 0) != (weights.z > 0)) continue;
          const double depth = dot(weights, {a.z, b.z, c.z}) / (weights.x + weights.y + weights.z);
          crossings.push_back(
              {(y * width + x) * kRays + place, static_cast<float>(depth), weights.x > 0 ? -1 : 1});
        }
      }
    }
  }
  std::ranges::sort(crossings, {}, [](const Crossing& one) { return std::tie(one.ray, one.depth); });
  return crossings;
}

/// A line of voxels in a grid.
struct Column {
  std::uint8_t* first;
  std::size_t stride;
  int length;

  std::uint8_t& operator[](int index) const { return first[index * stride]; }
};

void fill_ray(std::span<const Crossing> crossings, const Column& column) {
  int winding = 0;
  for (const Crossing& crossing : crossings) winding += crossing.winding;
  if (winding != 0) {
    for (int voxel = 0; voxel < column.length; ++voxel) column[voxel] = kUnknown;
  }
  if (column[0] == kUnknown) return;
  // Depths in whole steps make the stretches of one ray add up to no more than a full voxel.
  const auto steps = [&](const Crossing& crossing) {
    return std::clamp(static_cast<int>(std::lround((crossing.depth + 0.5) * kFullRay)), 0,
                      column.length * kFullRay);
  };
  for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
    winding += crossings[i].winding;
    if (winding == 0) continue;
    const int from = steps(crossings[i]);
    const int to = steps(crossings[i + 1]);
    for (int voxel = from / kFullRay; voxel * kFullRay < to; ++voxel) {
      column[voxel] +=
          static_cast<std::uint8_t>(std::min(to, (voxel + 1) * kFullRay) - std::max(from, voxel * kFullRay));
    }
  }
}

/// How full each voxel is, up to kFull, according to the rays along one axis.
std::vector<std::uint8_t> fill_along(int axis, const Mesh& mesh, const Volume& grid) {
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  const Affine to_rays =
      Affine{from_rows(Mat3{}[u], Mat3{}[v], Mat3{}[axis]), {}} * inverse(grid.bone_from_voxel);
  std::vector<Vec3> points = mesh.vertices;
  for (Vec3& point : points) point = to_rays * point;
  const std::vector<Crossing> crossings = find_crossings(mesh, points, grid.size[u]);

  std::vector<std::uint8_t> filled(grid.index(0, 0, grid.size[2]));
  const std::array strides{grid.index(1, 0, 0), grid.index(0, 1, 0), grid.index(0, 0, 1)};
  for (std::size_t first = 0, end = 0; first < crossings.size(); first = end) {
    while (end < crossings.size() && crossings[end].ray == crossings[first].ray) ++end;
    const int column = crossings[first].ray / kRays;
    fill_ray(std::span(crossings).subspan(first, end - first),
             {&filled[column % grid.size[u] * strides[u] + column / grid.size[u] * strides[v]], strides[axis],
              grid.size[axis]});
  }
  return filled;
}

/// The mean of the axes that know, unless one is far off: a ray through two holes sees nothing wrong. Where
/// no two know, `with_caps` adds to them; it would mislead elsewhere, for a surface of patches that are not
/// joined.
double agreed(int a, int b, int c, int with_caps) {
  const auto [least, greatest] = std::minmax({a, b, c});
  const int middle = a + b + c - least - greatest;
  if (least == kUnknown) return with_caps == kUnknown ? 0 : with_caps;
  if (middle == kUnknown) return with_caps == kUnknown ? least : std::max(least, with_caps);
  if (greatest == kUnknown) return middle - least > kFull / 2 ? middle : (least + middle) / 2.0;
  return greatest - least > kFull / 2 ? middle : (a + b + c) / 3.0;
}

Volume empty_grid(const Mesh& mesh) {
  constexpr double kVoxelMm = 0.3;
  constexpr int kMargin = 2;
  if (mesh.triangles.empty()) throw InputError("the mesh has no triangles");
  BoundingBox box;
  for (const std::array<int, 3>& triangle : mesh.triangles) {
    for (const int corner : triangle) box.include(mesh.vertices[corner]);
  }
  const Vec3 extent = box.high - box.low;
  const double longest = std::max({extent.x, extent.y, extent.z});
  if (longest < 0.5 || longest > 5000) {
    throw InputError(
        fmt::format("the mesh is {:.3g} units long, so its unit is not mm; export it in mm", longest));
  }
  const double voxel_mm = std::clamp(kVoxelMm, longest / 400, longest / 64);
  Volume grid;
  grid.bone_from_voxel.linear = diagonal({voxel_mm, voxel_mm, voxel_mm});
  for (int axis = 0; axis < 3; ++axis) {
    grid.size[axis] = static_cast<int>(std::ceil(extent[axis] / voxel_mm)) + 2 * kMargin;
    grid.bone_from_voxel.offset[axis] = box.low[axis] + (extent[axis] - (grid.size[axis] - 1) * voxel_mm) / 2;
  }
  return grid;
}

}  // namespace

Volume voxelize(const Mesh& mesh) {
  Volume volume = empty_grid(mesh);
  const Mesh outward = oriented(mesh);
  std::array<std::vector<std::uint8_t>, 4> filled;
  parallel_for(4, [&](int task) {
    filled[task] = task < 3 ? fill_along(task, outward, volume) : fill_along(0, capped(outward), volume);
  });
  volume.voxels.resize(filled[0].size());
  for (std::size_t i = 0; i < volume.voxels.size(); ++i) {
    if ((filled[0][i] | filled[1][i] | filled[2][i]) == 0) continue;
    volume.voxels[i] = static_cast<std::uint16_t>(
        agreed(filled[0][i], filled[1][i], filled[2][i], filled[3][i]) * volume.full_scale / kFull);
  }
  return volume;
}

}  // namespace bonetrack
