#include "gpu/volume_layout.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "libtracker/base/parallel.h"

namespace bonetrack::gpu {
namespace {

constexpr int kMostLayers = 2048;  ///< What CUDA and OpenCL both promise.
constexpr const char* kTooLarge =
    "the bones' volumes are too large for this device; crop them, or track fewer bones at a time";

std::size_t product(const std::array<int, 3>& size) {
  return static_cast<std::size_t>(size[0]) * size[1] * size[2];
}

/// Small volumes share their layers, in rows. Such shelves are stacked along z, and a new stack begins beside
/// the last when one is full.
void place_blocks(Atlas& atlas, std::size_t most_layers) {
  std::vector<Atlas::Block*> order;
  std::size_t width = 0;
  std::size_t height = 0;
  for (Atlas::Block& block : atlas.blocks) {
    order.push_back(&block);
    width = std::max(width, block.size[0]);
    height = std::max(height, block.size[1]);
  }
  std::ranges::stable_sort(order, std::greater{}, [](const Atlas::Block* block) { return block->size[2]; });
  std::size_t left = 0;
  std::array<std::size_t, 3> next{};
  std::size_t row_end = 0;
  std::size_t shelf_end = 0;
  for (Atlas::Block* block : order) {
    if (next[0] + block->size[0] > left + width) next = {left, row_end, next[2]};
    if (next[1] + block->size[1] > height) {
      const bool is_full = shelf_end + block->size[2] > most_layers;
      if (is_full) left += width;
      if (is_full) shelf_end = 0;
      next = {left, 0, shelf_end};
      row_end = 0;
    }
    block->corner = next;
    for (int axis = 0; axis < 3; ++axis)
      atlas.size[axis] = std::max(atlas.size[axis], next[axis] + block->size[axis]);
    next[0] += block->size[0];
    row_end = std::max(row_end, next[1] + block->size[1]);
    shelf_end = std::max(shelf_end, next[2] + block->size[2]);
  }
}

}  // namespace

Atlas pack_atlas(std::span<const HostVolume> volumes, int longest_edge) {
  const std::size_t most_layers = std::min(longest_edge, kMostLayers);
  Atlas atlas;
  for (const HostVolume& volume : volumes)
    std::ranges::copy(volume.size, atlas.blocks.emplace_back().size.begin());
  place_blocks(atlas, most_layers);
  if (std::cmp_greater(std::ranges::max(atlas.size), longest_edge) || atlas.size[2] > most_layers)
    throw DeviceError(kTooLarge);
  for (const Atlas::Block& block : atlas.blocks) {
    const auto [x, y, z] = block.corner;
    atlas.storage.push_back(
        {.offset = {static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, static_cast<float>(z)},
         .unit = 65535,
         .first_cell = 0,
         .last_cell = 0,
         .stride_x = 0,
         .stride_y = 0});
  }
  return atlas;
}

std::vector<AtlasUpload> uploads_of(const Atlas& atlas, std::span<const HostVolume> volumes) {
  constexpr std::size_t kVoxelsAtOnce = 2 << 20;
  std::vector<AtlasUpload> uploads;
  for (std::size_t i = 0; i < volumes.size(); ++i) {
    const auto [left, top, first_layer] = atlas.blocks[i].corner;
    const auto [width, height, depth] = volumes[i].size;
    const std::size_t page = static_cast<std::size_t>(width) * height;
    const int at_once = static_cast<int>(1 + kVoxelsAtOnce / page);
    for (int first = 0; first + 1 < depth; first += at_once) {
      const int count = std::min(at_once, depth - 1 - first);
      uploads.push_back({{static_cast<int>(left), static_cast<int>(top),
                          static_cast<int>(first_layer) + first, width, height, count},
                         std::span(volumes[i].voxels).subspan(first * page, (count + 1) * page)});
    }
  }
  std::ranges::stable_sort(uploads, std::greater{}, [](const AtlasUpload& one) { return one.voxels.size(); });
  return uploads;
}

Cells pack_cells(std::span<const HostVolume> volumes) {
  std::size_t total = 0;
  for (const HostVolume& volume : volumes) total += product(volume.size);
  if (total > std::numeric_limits<int>::max()) throw DeviceError(kTooLarge);

  Cells cells{.values = std::vector<std::uint16_t>(4 * std::max<std::size_t>(total, 1))};
  int first = 0;
  for (const HostVolume& volume : volumes) {
    const int columns = volume.size[0];
    const int rows = volume.size[1];
    const int pages = volume.size[2];
    const int count = static_cast<int>(product(volume.size));
    cells.storage.push_back({.offset = {0, 0, 0},
                             .unit = 1,
                             .first_cell = first,
                             .last_cell = first + count - 2,
                             .stride_x = pages,
                             .stride_y = pages * columns});
    parallel_for(rows - 1, [&](int y) {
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
    });
    first += count;
  }
  return cells;
}

}  // namespace bonetrack::gpu
