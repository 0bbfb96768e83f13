#pragma once

#include "gpu/device.h"

namespace bonetrack::gpu {

/// Volumes side by side in one layered texture. A texel holds a voxel and the next one in z, as normalised
/// 16-bit values. It is as fast as a 3D texture, whose coarser weights agree less well with the CPU.
struct Atlas {
  /// One volume's part. Nothing is written between them, since no ray samples there.
  struct Block {
    std::array<std::size_t, 3> corner{};
    std::array<std::size_t, 3> size{};
    std::vector<std::uint16_t> texels{};
  };

  std::array<std::size_t, 3> size{1, 1, 1};
  std::vector<Block> blocks{};
  std::vector<kernels::Storage> storage{};
};

Atlas pack_atlas(std::span<const HostVolume> volumes, int longest_edge);

/// Volumes one after another as cells of four values; kernels/march.h reads them.
struct Cells {
  std::vector<std::uint16_t> values{};
  std::vector<kernels::Storage> storage{};
};

Cells pack_cells(std::span<const HostVolume> volumes);

}  // namespace bonetrack::gpu
