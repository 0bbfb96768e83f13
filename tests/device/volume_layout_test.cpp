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

}  // namespace
}  // namespace bonetrack::test
