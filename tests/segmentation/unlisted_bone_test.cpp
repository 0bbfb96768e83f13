#include "libtracker/segmentation/unlisted_bone.h"

#include <gtest/gtest.h>

#include "libtracker/base/random.h"
#include "libtracker/segmentation/voxel_grid.h"

namespace bonetrack {
namespace {

/// In voxels. Three tubes with closed ends lie end to end in flesh, over a table.
constexpr VoxelIndex kSize{48, 60, 84};
constexpr std::array<double, 3> kMiddles{16, 40, 64};
constexpr double kHalfLength = 11;
constexpr double kRadius = 9;

/// Negative outside.
double depth_in(int bone, const VoxelIndex& at) {
  return std::min(kRadius - std::hypot(at[0] - 24, at[1] - 24),
                  kHalfLength - std::abs(at[2] - kMiddles[bone]) + 0.4);
}

double hounsfield(const VoxelIndex& at) {
  for (int bone = 0; bone < 3; ++bone) {
    const double depth = depth_in(bone, at);
    if (depth > 0) return depth < 3 ? 1100 : 60;
    // The partial volume, which also bridges the joint spaces.
    if (depth > -1) return 450;
  }
  if (at[1] == 54 || at[1] == 55) return 700;
  if (std::hypot(at[0] - 38, at[1] - 24, at[2] - 40) < 1.5) return 900;  // A crumb.
  return std::hypot(at[0] - 24, at[1] - 24) < 20 ? 40 : -1000;
}

struct Units {
  double offset;
  double gain;
  double voxel_mm;
};

class UnlistedBone : public testing::TestWithParam<Units> {
 protected:
  UnlistedBone() {
    const auto [offset, gain, voxel_mm] = GetParam();
    scan = {.size = kSize, .bone_from_voxel = {diagonal({voxel_mm, -voxel_mm, -voxel_mm}), {5, 6, 7}}};
    Random random(1);
    for_each_voxel(scan, whole(scan), [&](const VoxelIndex& at, std::size_t) {
      const double value = gain * (hounsfield(at) + offset + 10 * random.normal());
      scan.voxels.push_back(static_cast<std::uint16_t>(std::max(0.0, value)));
    });
    const VoxelBlock block{{12, 12, 3}, {37, 37, 30}};
    listed = empty_part(scan, block);
    for_each_voxel(scan, block, [&](const VoxelIndex& at, std::size_t index) {
      listed.voxels.push_back(depth_in(0, at) > 0 ? scan.voxels[index] : 0);
    });
  }

  [[nodiscard]] std::vector<Volume> pieces(int most) const {
    return unlisted_pieces(scan, std::array{&listed}, most);
  }

  /// The share of each tube's voxels, marrow included, that the piece has.
  [[nodiscard]] std::array<double, 3> shares(const Volume& piece) const {
    const Affine piece_from_scan = inverse(piece.bone_from_voxel) * scan.bone_from_voxel;
    std::array<double, 3> result{};
    for (int bone = 0; bone < 3; ++bone) {
      double count = 0;
      for_each_voxel(scan, whole(scan), [&](const VoxelIndex& at, std::size_t index) {
        if (depth_in(bone, at) <= 0) return;
        ++count;
        if (std::abs(sample(piece, piece_from_scan * position(at)) - scan.voxels[index]) < 0.1)
          ++result[bone];
      });
      result[bone] /= count;
    }
    return result;
  }

  Volume scan;
  Volume listed;
};

TEST_P(UnlistedBone, PartsAtJointsAndLeavesOutRindTableAndCrumbs) {
  const std::vector<Volume> found = pieces(24);
  ASSERT_EQ(found.size(), 2U);
  for (int piece = 0; piece < 2; ++piece) {
    const std::array<double, 3> covered = shares(found[piece]);
    for (int bone = 0; bone < 3; ++bone) EXPECT_NEAR(covered[bone], bone == piece + 1 ? 1 : 0, 0.02);
    EXPECT_LT(found[piece].voxels.size(), scan.voxels.size() / 10);
  }
}

TEST_P(UnlistedBone, KeepsTheNearestWhenFewAreWanted) {
  const std::vector<Volume> found = pieces(1);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_GT(shares(found[0])[1], 0.98);
  EXPECT_TRUE(pieces(0).empty());
}

TEST_P(UnlistedBone, FindsNothingWithoutAListedBoneInTheScan) {
  EXPECT_TRUE(unlisted_pieces(scan, {}, 24).empty());
  listed.bone_from_voxel.offset.x += 1000;
  EXPECT_TRUE(pieces(24).empty());
}

INSTANTIATE_TEST_SUITE_P(ClippedOffsetAndMicroCt, UnlistedBone,
                         testing::Values(Units{0, 1, 1}, Units{1000, 1, 1}, Units{1000, 14, 0.03}));

}  // namespace
}  // namespace bonetrack
