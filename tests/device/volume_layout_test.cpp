#include "gpu/volume_layout.h"

#include <gtest/gtest.h>

#include <utility>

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

TEST(Atlas, TheUploadsPutEachLayerOfEachVolumeInItsBlock) {
  std::vector<gpu::HostVolume> volumes{{{150, 140, 130}, {}}, {{9, 30, 12}, {}}, {{20, 7, 50}, {}}};
  for (gpu::HostVolume& volume : volumes)
    volume.voxels.resize(static_cast<std::size_t>(volume.size[0]) * volume.size[1] * volume.size[2]);
  const gpu::Atlas atlas = gpu::pack_atlas(volumes, 256);
  const std::vector<gpu::AtlasUpload> uploads = gpu::uploads_of(atlas, volumes);
  EXPECT_GT(uploads.size(), volumes.size());
  // The first voxel of the page that goes to each corner and layer.
  std::map<std::array<std::size_t, 3>, const std::uint16_t*> pages;
  for (const auto& [part, voxels] : uploads) {
    const std::size_t page = static_cast<std::size_t>(part.width) * part.height;
    EXPECT_LE(voxels.size(), uploads.front().voxels.size());
    ASSERT_EQ(voxels.size(), page * (part.layer_count + 1));
    for (std::size_t k = 0; std::cmp_less(k, part.layer_count); ++k)
      pages[{1UL * part.left, 1UL * part.top, part.first_layer + k}] = &voxels[k * page];
  }
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    const auto& [corner, size] = atlas.blocks[index];
    for (std::size_t z = 0; z + 1 < size[2]; ++z)
      EXPECT_EQ((pages[{corner[0], corner[1], corner[2] + z}]),
                &volumes[index].voxels[z * size[0] * size[1]]);
  }
}

}  // namespace
}  // namespace bonetrack::test
