#include <gmock/gmock.h>

#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/bone_succession.h"
#include "tests/support/files.h"

namespace bonetrack::test {
namespace {

/// A stack of four blocks in a row.
class BoneSuccession : public testing::Test {
 protected:
  std::filesystem::path stack(const std::string& name, const std::array<std::uint16_t, 4>& values) const {
    Volume volume{.size = {6, 6, 24}};
    for (const std::uint16_t value : values) volume.voxels.insert(volume.voxels.end(), 216, value);
    write_tiff_volume(folder / name, volume);
    return folder / name;
  }

  [[nodiscard]] BoneSource bone(const std::string& name, const std::filesystem::path& map, int value) const {
    return {.name = name, .file = ct, .voxel_size = Vec3{1, 1, 2}, .label = BoneLabel{map, value}};
  }

  TemporaryFolder folder;
  std::filesystem::path ct = stack("ct.tif", {900, 1200, 1500, 1800});
};

TEST_F(BoneSuccession, BonesOfSeveralMapsAreKnownByTheirVoxelsAndNeverByAnotherMapsValues) {
  const std::vector old{bone("tibia", stack("a.tif", {1, 2, 3, 4}), 1),
                        bone("talus", stack("b.tif", {1, 2, 3, 4}), 2)};
  const CorrectedMap map{ct, stack("c.tif", {4, 3, 2, 1}), true};
  std::vector<BoneSource> bones = bones_from_labels(old.front(), map.labels);
  EXPECT_EQ(follow_label_map(old, map, bones, {}), (BoneOrigins{std::nullopt, std::nullopt, 1, 0}));
  EXPECT_EQ(bones.back().name, "tibia");

  std::filesystem::remove(old.back().label->file);
  bones = bones_from_labels(old.front(), map.labels);
  EXPECT_EQ(follow_label_map(old, map, bones, {}), BoneOrigins(4));
}

TEST_F(BoneSuccession, APartThatIsSplitOffAndPickedAloneDoesNotTakeTheBonesPlace) {
  const std::vector old{bone("tibia", stack("joined.tif", {1, 1, 1, 2}), 1)};
  const std::filesystem::path split = stack("split.tif", {1, 1, 3, 2});
  // As they come from the map alone, with no voxel size.
  const std::vector<BoneSource> segments = bones_from_labels({.file = ct}, split);

  const Successor part = follow_into_picked(old, split, {segments[2]}, {}).front();
  EXPECT_FALSE(part.origin);
  EXPECT_EQ(part.bone.voxel_size, old.front().voxel_size);
  const Successor most = follow_into_picked(old, split, {segments[0]}, {}).front();
  EXPECT_EQ(most.origin, 0);
  EXPECT_EQ(most.bone.name, "tibia");
}

}  // namespace
}  // namespace bonetrack::test
