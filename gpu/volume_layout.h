#pragma once

#include "gpu/device.h"

namespace bonetrack::gpu {

/// Volumes side by side in one layered texture. A texel holds a voxel and the next one in z, as normalised
/// 16-bit values. It is as fast as a 3D texture, whose coarser weights agree less well with the CPU.
struct Atlas {
  /// One volume's part.
  struct Block {
    std::array<std::size_t, 3> corner{};
    std::array<std::size_t, 3> size{};
  };

  std::array<std::size_t, 3> size{1, 1, 1};
  std::vector<Block> blocks{};
  std::vector<kernels::Storage> storage{};

  [[nodiscard]] std::size_t bytes() const { return 2 * sizeof(std::uint16_t) * size[0] * size[1] * size[2]; }
};

Atlas pack_atlas(std::span<const HostVolume> volumes, int longest_edge);

/// What one launch of kernels/atlas.h takes.
struct AtlasUpload {
  kernels::AtlasPart part{};
  std::span<const std::uint16_t> voxels{};

  [[nodiscard]] int texel_count() const { return part.width * part.height * part.layer_count; }
};

/// They fill every texel that a ray can sample, a few MiB at a time. None is larger than the first.
std::vector<AtlasUpload> uploads_of(const Atlas& atlas, std::span<const HostVolume> volumes);

/// Volumes one after another as cells of four values; kernels/march.h reads them.
struct Cells {
  std::vector<std::uint16_t> values{};
  std::vector<kernels::Storage> storage{};

  [[nodiscard]] std::size_t bytes() const { return values.size() * sizeof(std::uint16_t); }
};

Cells pack_cells(std::span<const HostVolume> volumes);

}  // namespace bonetrack::gpu
