#include <gmock/gmock.h>

#include "libtracker/base/error.h"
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

  const Successors part = follow_into_picked(old, split, {segments[2]}, false, {});
  EXPECT_FALSE(part.origins.front());
  EXPECT_EQ(part.bones.front().voxel_size, old.front().voxel_size);
  const Successors most = follow_into_picked(old, split, {segments[0]}, false, {});
  EXPECT_EQ(most.origins.front(), 0);
  EXPECT_EQ(most.bones.front().name, "tibia");
}

TEST_F(BoneSuccession, RenamedAndRenumberedBonesAreTracedByTheirVoxelsOrNotAtAll) {
  const auto first = stack("a.tif", {1, 2, 3, 0});
  const auto second = stack("b.tif", {2, 1, 4, 3});
  const std::vector old{bone("tibia", first, 1), bone("fibula", first, 2), bone("label3", first, 3)};
  const std::vector now{bone("Fib", second, 1), bone("Tib", second, 2), bone("label3", second, 3),
                        bone("label4", second, 4)};
  EXPECT_EQ(trace_bones(now, old, {}), (BoneOrigins{1, 0, std::nullopt, 2}));
  // The first map had its names the wrong way round.
  EXPECT_EQ(trace_bones({bone("tibia", second, 1), bone("fibula", second, 2)}, old, {}), (BoneOrigins{1, 0}));

  std::filesystem::remove(first);
  EXPECT_EQ(trace_bones({now[0], now[1]}, old, {}), BoneOrigins(2));
}

TEST_F(BoneSuccession, AnotherNameForABonesValueIsRefusedOnceTheOldMapIsWrittenOver) {
  const auto map = stack("a.tif", {2, 1, 0, 0});
  const std::vector old{bone("tibia", map, 1), bone("fibula", map, 2)};
  std::vector now{bone("Fib", map, 1), bone("Tib", map, 2)};
  EXPECT_THAT([&] { follow_label_map(old, {ct, map}, now, {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("whether its Fib is that bone")));
  EXPECT_EQ(follow_label_map(old, {.ct = ct, .labels = map, .takes_all = true}, now, {}), BoneOrigins(2));
  EXPECT_EQ(follow_label_map(old, {.ct = ct, .labels = map, .keeps_values = true}, now, {}),
            (BoneOrigins{0, 1}));
}

TEST_F(BoneSuccession, AMapsStampTellsNewNamesOnTheSameVoxelsFromAMapThatIsWrittenOver) {
  const auto map = stack("a.tif", {1, 2, 0, 0});
  const auto named = [&](const std::string& first, const std::string& second) {
    std::vector<BoneSource> bones = bones_from_labels(bone("", map, 1), map);
    bones[0].name = first;
    bones[1].name = second;
    return bones;
  };
  const std::vector<BoneSource> old = named("tibia", "fibula");
  EXPECT_EQ(trace_bones(named("fibula", "tibia"), old, {}), (BoneOrigins{0, 1}));
  stack("a.tif", {2, 1, 0, 0});
  EXPECT_EQ(trace_bones(named("fibula", "tibia"), old, {}), (BoneOrigins{1, 0}));
  EXPECT_EQ(trace_bones(named("Fib", "Tib"), old, {}), BoneOrigins(2));
}

TEST_F(BoneSuccession, WritingOverOneOfTwoMapsSparesTheOther) {
  const auto leg = stack("leg.tif", {1, 2, 0, 0});
  const std::vector old{bone("tibia", leg, 1), bone("fibula", leg, 2),
                        bone("talus", stack("foot.tif", {0, 0, 0, 1}), 1)};
  stack("leg.tif", {1, 2, 2, 0});
  std::vector<BoneSource> bones = bones_from_labels(old.front(), leg);
  EXPECT_EQ(follow_label_map(old, {ct, leg}, bones, {}), (BoneOrigins{2, 0, 1}));
}

TEST_F(BoneSuccession, CorrectingOneOfTwoMapsSparesTheOtherAndTellsOfStaleAxes) {
  const auto leg = stack("leg.tif", {1, 2, 3, 0});
  std::vector old{bone("tibia", leg, 1), bone("fibula", leg, 2),
                  bone("talus", stack("foot.tif", {0, 0, 0, 1}), 1)};
  EXPECT_EQ(label_map_of(old), leg);
  old[0].coordinate_system = Pose{};
  // Its name sorts before the others'. The tibia takes in the third block, and the fibula is dropped.
  const auto corrected = stack("corrected.tif", {5, 0, 5, 0});
  std::vector<std::string> warnings;
  const Successors successors =
      follow_into_picked(old, corrected, bones_from_labels({.file = ct}, corrected), false,
                         {.on_warning = [&](const std::string& text) { warnings.push_back(text); }});
  EXPECT_EQ(successors.origins, BoneOrigins{0});
  EXPECT_EQ(successors.gone, std::vector{1});
  EXPECT_THAT(warnings, testing::ElementsAre(testing::StartsWith("tibia has another shape")));
}

}  // namespace
}  // namespace bonetrack::test
