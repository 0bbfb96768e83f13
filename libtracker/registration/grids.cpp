#include "libtracker/registration/grids.h"

#include <algorithm>

#include "libtracker/registration/convert.h"

namespace bonetrack {
namespace {

constexpr int kPadding = 2;

/// The planes beyond which every trilinear sample is 0: a voxel reaches one step along each axis.
kernels::Slab slab_around(const std::vector<Vec3>& voxels, const Vec3& normal) {
  double low = 1e30;
  double high = -1e30;
  for (const Vec3& voxel : voxels) {
    low = std::min(low, dot(voxel, normal));
    high = std::max(high, dot(voxel, normal));
  }
  const double reach = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
  return {to_kernel(normal), static_cast<float>(low - reach), static_cast<float>(high + reach)};
}

}  // namespace

PreparedVolume prepare_volume(const Volume& volume, const Vec3& centre, const HullDirections& hull) {
  std::vector<Vec3> ends = row_ends(volume);
  if (ends.empty()) ends.push_back({});
  std::array<int, 3> first{};
  PreparedVolume prepared;
  auto& [size, voxels] = prepared.stored;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(ends, {}, [axis](const Vec3& end) { return end[axis]; });
    first[axis] = static_cast<int>(low[axis]) - kPadding;
    size[axis] = static_cast<int>(high[axis]) + 1 + kPadding - first[axis];
  }
  prepared.gain = 65535 / std::max<int>(std::ranges::max(volume.voxels), 1);
  voxels.resize(static_cast<std::size_t>(size[0]) * size[1] * size[2]);
  for (int page = kPadding; page < size[2] - kPadding; ++page) {
    for (int row = kPadding; row < size[1] - kPadding; ++row) {
      const std::uint16_t* from =
          &volume.voxels[volume.index(first[0] + kPadding, first[1] + row, first[2] + page)];
      std::transform(from, from + (size[0] - 2 * kPadding),
                     &voxels[(static_cast<std::size_t>(page) * size[1] + row) * size[0] + kPadding],
                     [&](std::uint16_t value) { return static_cast<std::uint16_t>(value * prepared.gain); });
    }
  }

  const Vec3 corner{1.0 * first[0], 1.0 * first[1], 1.0 * first[2]};
  for (Vec3& end : ends) end = end - corner;
  const Affine bone_from_stored{volume.bone_from_voxel.linear, volume.bone_from_voxel * corner - centre};
  const Mat3 to_voxel_normal = transposed(bone_from_stored.linear);
  kernels::Grid& grid = prepared.grid;
  grid.voxel_from_bone = to_kernel(inverse(bone_from_stored));
  for (int i = 0; i < kernels::kSlabs; ++i) {
    grid.hull[i] = slab_around(ends, i < 3 ? Mat3{}[i] : to_voxel_normal * hull.slabs[i - 3]);
  }
  Vec3 box_centre{};
  for (int axis = 0; axis < 3; ++axis) {
    const kernels::Slab sides = slab_around(ends, to_voxel_normal * hull.box[axis]);
    box_centre +=
        ((sides.low + sides.high) / 2 + dot(hull.box[axis], bone_from_stored.offset)) * hull.box[axis];
    grid.box_half_edges[axis] = to_kernel((sides.high - sides.low) / 2 * hull.box[axis]);
  }
  grid.box_centre = to_kernel(box_centre);
  return prepared;
}

DeviceGrids upload_grids(gpu::Device& device, std::vector<PreparedVolume> prepared) {
  std::vector<gpu::HostVolume> stored;
  stored.reserve(prepared.size());
  for (PreparedVolume& volume : prepared) stored.push_back(std::move(volume.stored));
  DeviceGrids result{.volumes = device.upload_volumes(stored)};
  for (std::size_t i = 0; i < prepared.size(); ++i) {
    result.grids.push_back(prepared[i].grid);
    result.grids.back().storage = result.volumes.storage[i];
  }
  return result;
}

std::array<int, 2> projected_size(const kernels::Grid& grid, const Camera& camera, const Mat3& rotation,
                                  const Vec3& world_centre) {
  const Mat3 camera_from_bone = camera.camera_from_world.rotation * rotation;
  const Vec3 middle =
      camera.camera_from_world * world_centre + camera_from_bone * from_kernel(grid.box_centre);
  const double depth = std::max(middle.z, 1e-3);
  Vec3 half{};
  for (const kernels::Float3& half_edge : grid.box_half_edges) {
    const Vec3 edge = camera_from_bone * from_kernel(half_edge);
    half += Vec3{std::abs(edge.x - edge.z * middle.x / depth), std::abs(edge.y - edge.z * middle.y / depth),
                 std::abs(edge.z)};
  }
  const double nearest = std::max(depth - half.z / 2, 1e-3);
  const auto pixels = [&](double half_mm, double focal, int limit) {
    const double size = 2 * half_mm * std::abs(focal) / nearest;
    return size < 3.0 * limit ? 1 + static_cast<int>(size) : 3 * limit;
  };
  return {pixels(half.x, camera.intrinsics[0][0], camera.width),
          pixels(half.y, camera.intrinsics[1][1], camera.height)};
}

}  // namespace bonetrack
