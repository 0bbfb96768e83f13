#include "gpu/volume_layout.h"

#include <algorithm>
#include <limits>

namespace bonetrack::gpu {
namespace {

constexpr int kMostLayers = 2048;  ///< What CUDA and OpenCL both promise.
constexpr const char* kTooLarge =
    "the bones' volumes are too large for this device; crop them, or track fewer bones at a time";

std::size_t product(const std::array<int, 3>& size) {
  return static_cast<std::size_t>(size[0]) * size[1] * size[2];
}

}  // namespace

Atlas pack_atlas(std::span<const HostVolume> volumes, int longest_edge) {
  const int most_layers = std::min(longest_edge, kMostLayers);
  // Volumes are stacked along z, and a new stack begins beside the last when one is full.
  Atlas atlas{.size = {1, 1, 1}};
  std::vector<std::array<int, 2>> corners;
  int x = 0;
  int z = 0;
  for (const HostVolume& volume : volumes) {
    if (z + volume.size[2] > most_layers) {
      x = atlas.size[0];
      z = 0;
    }
    corners.push_back({x, z});
    atlas.storage.push_back({.offset = {static_cast<float>(x) + 0.5F, 0.5F, static_cast<float>(z)},
                             .unit = 65535,
                             .first_cell = 0,
                             .last_cell = 0,
                             .stride_x = 0,
                             .stride_y = 0});
    z += volume.size[2];
    atlas.size = {std::max(atlas.size[0], x + volume.size[0]), std::max(atlas.size[1], volume.size[1]),
                  std::max(atlas.size[2], z)};
  }
  if (std::ranges::max(atlas.size) > longest_edge || atlas.size[2] > most_layers)
    throw DeviceError(kTooLarge);

  atlas.voxels.resize(2 * product(atlas.size));
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    const auto [columns, rows, pages] = volumes[i].size;
    for (std::size_t page = 0; page + 1 < static_cast<std::size_t>(pages); ++page) {
      for (int row = 0; row < rows; ++row) {
        const std::uint16_t* near = &volumes[i].voxels[(page * rows + row) * columns];
        const std::uint16_t* far = near + static_cast<std::size_t>(rows) * columns;
        std::uint16_t* texel =
            &atlas.voxels[2 *
                          (((corners[i][1] + page) * atlas.size[1] + row) * atlas.size[0] + corners[i][0])];
        for (int column = 0; column < columns; ++column, texel += 2) {
          texel[0] = near[column];
          texel[1] = far[column];
        }
      }
    }
  }
  return atlas;
}

Cells pack_cells(std::span<const HostVolume> volumes) {
  std::size_t total = 0;
  for (const HostVolume& volume : volumes) total += product(volume.size);
  if (total > std::numeric_limits<int>::max()) throw DeviceError(kTooLarge);

  Cells cells{.values = std::vector<std::uint16_t>(4 * std::max<std::size_t>(total, 1))};
  int first = 0;
  for (const HostVolume& volume : volumes) {
    const auto [columns, rows, pages] = volume.size;
    const int count = static_cast<int>(product(volume.size));
    cells.storage.push_back({.offset = {0, 0, 0},
                             .unit = 1,
                             .first_cell = first,
                             .last_cell = first + count - 2,
                             .stride_x = pages,
                             .stride_y = pages * columns});
    for (int y = 0; y + 1 < rows; ++y) {
      for (int x = 0; x + 1 < columns; ++x) {
        std::uint16_t* cell =
            &cells.values[4 * (first + (static_cast<std::size_t>(y) * columns + x) * pages)];
        for (std::size_t z = 0; z < static_cast<std::size_t>(pages); ++z, cell += 4) {
          const std::uint16_t* voxel = &volume.voxels[(z * rows + y) * columns + x];
          cell[0] = voxel[0];
          cell[1] = voxel[1];
          cell[2] = voxel[columns];
          cell[3] = voxel[columns + 1];
        }
      }
    }
    first += count;
  }
  return cells;
}

}  // namespace bonetrack::gpu
