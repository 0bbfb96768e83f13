#include "libtracker/estimation/quality_flags.h"

#include <gmock/gmock.h>

#include "tests/estimation/measured.h"

namespace bonetrack::test {
namespace {

/// Of twenty good poses, all but the first few of which are uncertain.
std::vector<PoseReport> judged(int certain) {
  const Measured made(1, 20, swaying, 0, 100);
  Solution solution{.unsmoothed = made.trajectories, .doubts = {{}}, .tracks = {{}}};
  for (int frame = 0; frame < 20; ++frame) {
    solution.tracks[0].emplace_back(made.trajectories[0].poses[frame]);
    solution.doubts[0].push_back(
        {.uncertainty = {frame < certain ? 0.1 : 0.9, 0.1}, .cameras = 2, .weakest_correlation = 0.8});
  }
  return judge_poses(made.evidence(), solution, 2, {1, 2});
}

TEST(QualityFlags, TheFewPosesThatPassAreFlaggedIfNearlyAllOthersAre) {
  EXPECT_THAT(judged(3).front().quality.flag, testing::HasSubstr("nearly all other frames"));
  EXPECT_EQ(judged(5).front().quality.flag, "");
  EXPECT_THAT(judged(5).back().quality.flag, testing::HasSubstr("uncertain by 0.9 mm"));
}

TEST(QualityFlags, AFaultOfTheRigIsReadOnceAndBeforeThoseOfSingleBones) {
  const std::vector<PoseReport> poses{{3, 0, {.flag = kFaultyRigFlag}},
                                      {3, 1, {.flag = "hidden"}},
                                      {4, 0, {.flag = kFaultyRigFlag}},
                                      {4, 1, {.flag = kFaultyRigFlag}}};
  using testing::FieldsAre;
  EXPECT_THAT(ranges_to_read(poses), testing::ElementsAre(FieldsAre(kEveryBone, 3, 4, kFaultyRigFlag),
                                                          FieldsAre(1, 3, 3, "hidden")));
  EXPECT_THAT(ranges_to_read({poses[0], poses[2]}), testing::ElementsAre(FieldsAre(0, 3, 4, kFaultyRigFlag)));
}

}  // namespace
}  // namespace bonetrack::test
