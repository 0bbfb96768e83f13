// Surface nets: one vertex in each cell that the surface crosses. VTK could do this, but the build for
// compute nodes has no VTK.
#include "libtracker/mesh/bone_surface.h"

#include <algorithm>
#include <unordered_map>

#include "libtracker/base/error.h"
#include "libtracker/mesh/bounding_box.h"
#include "libtracker/mesh/cavities.h"

namespace bonetrack {
namespace {

/// Empty cells around the bone: one for the blur to spread into, and one to close the surface.
constexpr int kMargin = 2;
constexpr float kLevel = 0.5F;

/// The share of each cell that the bone fills.
struct Occupancy {
  std::array<int, 3> size{};
  std::array<int, 3> stride{};
  std::vector<float> shares{};
  Affine bone_from_cell{};

  [[nodiscard]] int count() const { return static_cast<int>(shares.size()); }
  [[nodiscard]] bool inside(int cell) const { return shares[cell] > kLevel; }
  [[nodiscard]] int coordinate(int cell, int axis) const { return cell / stride[axis] % size[axis]; }
};

template <class Visit>
void for_each_filled_voxel(const Volume& volume, Visit visit) {
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        if (volume.at(column, row, page) != 0) visit(Vec3{1.0 * column, 1.0 * row, 1.0 * page});
      }
    }
  }
}

Occupancy occupancy_of(const Volume& volume, const BoundingBox& box, int most_cells) {
  Occupancy grid;
  Vec3 block;
  Vec3 first_centre;
  for (int axis = 0; axis < 3; ++axis) {
    const double voxels = box.high[axis] - box.low[axis] + 1;
    block[axis] = std::ceil(voxels / most_cells);
    grid.size[axis] = static_cast<int>(std::ceil(voxels / block[axis])) + 2 * kMargin;
    first_centre[axis] = box.low[axis] + (block[axis] - 1) / 2 - kMargin * block[axis];
  }
  grid.stride = {1, grid.size[0], grid.size[0] * grid.size[1]};
  grid.shares.resize(static_cast<std::size_t>(grid.stride[2]) * grid.size[2]);
  grid.bone_from_cell = volume.bone_from_voxel * Affine{diagonal(block), first_centre};
  const auto share = static_cast<float>(1 / (block.x * block.y * block.z));
  for_each_filled_voxel(volume, [&](const Vec3& voxel) {
    int cell = 0;
    for (int axis = 0; axis < 3; ++axis)
      cell += (static_cast<int>((voxel[axis] - box.low[axis]) / block[axis]) + kMargin) * grid.stride[axis];
    grid.shares[cell] += share;
  });
  return grid;
}

void fill_cavities(Occupancy& grid) {
  std::vector<bool> solid(grid.shares.size());
  for (int cell = 0; cell < grid.count(); ++cell) solid[cell] = grid.inside(cell);
  const std::vector<bool> filled = with_cavities_filled(solid, grid.size);
  for (int cell = 0; cell < grid.count(); ++cell) {
    if (filled[cell] && !solid[cell]) grid.shares[cell] = 1;
  }
}

/// Softens the voxels' steps, so lightly that a wall of one cell stays. Here and below, a step off one side
/// of the grid lands in the margin of the other, which does no harm.
void blur(Occupancy& grid) {
  for (const int stride : grid.stride) {
    const std::vector<float> before = grid.shares;
    for (int cell = stride; cell < grid.count() - stride; ++cell)
      grid.shares[cell] = 0.6F * before[cell] + 0.2F * (before[cell - stride] + before[cell + stride]);
  }
}

/// The mean of the surface's crossings on the edges of the cube whose lowest corner is `cube`.
Vec3 vertex_in(const Occupancy& grid, int cube) {
  Vec3 sum;
  int crossings = 0;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 place;
    int from = cube;
    for (int axis = 0; axis < 3; ++axis) {
      const int step = (corner >> axis) & 1;
      place[axis] = grid.coordinate(cube, axis) + step;
      from += step * grid.stride[axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
      const int to = from + grid.stride[axis];
      if (((corner >> axis) & 1) != 0 || grid.inside(from) == grid.inside(to)) continue;
      sum += place;
      sum[axis] += (kLevel - grid.shares[from]) / (grid.shares[to] - grid.shares[from]);
      ++crossings;
    }
  }
  return grid.bone_from_cell * (sum / crossings);
}

Mesh contour(const Occupancy& grid) {
  Mesh mesh;
  std::unordered_map<int, int> vertex_of_cube;
  const auto vertex = [&](int cube) {
    const auto [entry, added] = vertex_of_cube.emplace(cube, static_cast<int>(mesh.vertices.size()));
    if (added) mesh.vertices.push_back(vertex_in(grid, cube));
    return entry->second;
  };
  const bool mirrored = determinant(grid.bone_from_cell.linear) < 0;
  for (int cell = 0; cell < grid.count() - grid.stride[2]; ++cell) {
    for (int axis = 0; axis < 3; ++axis) {
      if (grid.inside(cell) == grid.inside(cell + grid.stride[axis])) continue;
      const int u = grid.stride[(axis + 1) % 3];
      const int v = grid.stride[(axis + 2) % 3];
      std::array quad{vertex(cell - u - v), vertex(cell - v), vertex(cell), vertex(cell - u)};
      if (grid.inside(cell) == mirrored) std::swap(quad[1], quad[3]);
      mesh.triangles.push_back({quad[0], quad[1], quad[2]});
      mesh.triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }
  return mesh;
}

}  // namespace

Mesh volume_surface(const Volume& volume, int most_cells) {
  BoundingBox box;
  for_each_filled_voxel(volume, [&](const Vec3& voxel) { box.include(voxel); });
  if (!box.holds(box.low)) return {};
  Occupancy grid = occupancy_of(volume, box, most_cells);
  fill_cavities(grid);
  blur(grid);
  return contour(grid);
}

std::shared_ptr<const Mesh> surface_of(const Bone& bone, int most_cells) {
  if (bone.surface) return bone.surface;
  auto surface = std::make_shared<const Mesh>(volume_surface(*bone.volume, most_cells));
  if (surface->triangles.empty()) {
    throw InputError(bone.file.empty() ? bone.name : bone.file.string(),
                     "the volume has too few voxels above 0 to give a surface; check its segmentation");
  }
  return surface;
}

std::shared_ptr<const Mesh> fine_surface_of(const Bone& bone) {
  constexpr double kMostCells = 1e8;
  if (bone.surface) return bone.surface;
  const auto [columns, rows, pages] = bone.volume->size;
  const double block = std::ceil(std::cbrt(1.0 * columns * rows * pages / kMostCells));
  return surface_of(bone,
                    static_cast<int>(std::ceil(std::max({columns, rows, pages, 1}) / std::max(block, 1.0))));
}

}  // namespace bonetrack
