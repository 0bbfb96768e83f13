#include "gpu/volume_layout.h"

#include <gtest/gtest.h>

#include "libtracker/base/random.h"

namespace bonetrack::test {
namespace {

TEST(Atlas, VolumesLieApartAndSmallOnesShareTheirLayers) {
  Random random(1);
  std::vector<gpu::HostVolume> volumes(200);
  std::size_t depths = 0;
  for (gpu::HostVolume& volume : volumes) {
    for (int& edge : volume.size) edge = 5 + static_cast<int>(random.bits() % 20);
    volume.voxels.resize(static_cast<std::size_t>(volume.size[0]) * volume.size[1] * volume.size[2]);
    depths += volume.size[2];
  }
  volumes.front() = {{60, 50, 5}, std::vector<std::uint16_t>(15000)};
  const gpu::Atlas atlas = gpu::pack_atlas(volumes, 256);
  EXPECT_GT(atlas.size[0], 60);
  EXPECT_LT(atlas.size[0] / 60 * atlas.size[2], depths / 3);
  for (const gpu::Atlas::Block& block : atlas.blocks) {
    for (const gpu::Atlas::Block& other : atlas.blocks) {
      bool is_apart = &block == &other;
      for (int axis = 0; axis < 3; ++axis) {
        ASSERT_LE(block.corner[axis] + block.size[axis], atlas.size[axis]);
        is_apart = is_apart || block.corner[axis] + block.size[axis] <= other.corner[axis] ||
                   other.corner[axis] + other.size[axis] <= block.corner[axis];
      }
      ASSERT_TRUE(is_apart);
    }
  }
  EXPECT_THROW(gpu::pack_atlas(volumes, 64), gpu::DeviceError);
}

TEST(Atlas, ATexelHoldsAVoxelAndTheNextInZ) {
  Random random(2);
  std::vector<gpu::HostVolume> volumes{{{150, 140, 130}, {}}, {{9, 30, 12}, {}}, {{20, 7, 50}, {}}};
  for (gpu::HostVolume& volume : volumes) {
    volume.voxels.resize(static_cast<std::size_t>(volume.size[0]) * volume.size[1] * volume.size[2]);
    for (std::uint16_t& voxel : volume.voxels) voxel = static_cast<std::uint16_t>(random.bits());
  }
  const gpu::Atlas atlas = gpu::pack_atlas(volumes, 256);
  const std::size_t layer = 2 * atlas.size[0] * atlas.size[1];
  std::vector<std::uint16_t> all(layer * atlas.size[2]);
  int stacks = 0;
  gpu::for_each_stack_of_layers(atlas, volumes,
                                [&](std::size_t first, std::size_t count, const auto* texels) {
                                  std::copy_n(texels, count * layer, &all[first * layer]);
                                  ++stacks;
                                });
  EXPECT_GT(stacks, 1);
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    const auto& [corner, size] = atlas.blocks[index];
    const std::vector<std::uint16_t>& voxels = volumes[index].voxels;
    const std::size_t page = size[0] * size[1];
    for (std::size_t i = 0; i + page < voxels.size(); ++i) {
      const std::size_t at = (corner[2] + i / page) * layer +
                             2 * ((corner[1] + i % page / size[0]) * atlas.size[0] + corner[0] + i % size[0]);
      ASSERT_TRUE(all[at] == voxels[i] && all[at + 1] == voxels[i + page]) << index << ", " << i;
    }
  }
}

}  // namespace
}  // namespace bonetrack::test
