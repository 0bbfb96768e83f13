#include "libtracker/estimation/quality_flags.h"

#include <gmock/gmock.h>

#include "tests/estimation/measured.h"

namespace bonetrack::test {
namespace {

/// The poses are good, and from the frame `certain` on they are uncertain.
std::vector<PoseReport> judged(const Measured& made, int certain) {
  Solution solution{.unsmoothed = made.trajectories};
  for (const Trajectory& trajectory : made.trajectories) {
    solution.tracks.emplace_back(trajectory.poses.begin(), trajectory.poses.end());
    std::vector<PoseDoubt>& doubts = solution.doubts.emplace_back();
    for (int frame = 0; frame < std::ssize(trajectory.poses); ++frame)
      doubts.push_back(
          {.uncertainty = {frame < certain ? 0.1 : 0.9, 0.1}, .cameras = 2, .weakest_correlation = 0.8});
  }
  return judge_poses(made.evidence(), solution, 2, {1, 2});
}

TEST(QualityFlags, IfMostVolumesAreOfTheOtherSideAllAreFlagged) {
  Measured made(3, 1, swaying, 0, 100);
  made.at(0, 0).mirror_margin = 2;
  EXPECT_THAT(judged(made, 1)[0].quality.flag, testing::HasSubstr("the volume's mirror image"));
  EXPECT_EQ(judged(made, 1)[2].quality.flag, "");
  made.at(1, 0).mirror_margin = 2;
  EXPECT_EQ(judged(made, 1)[2].quality.flag, kOtherSideFlag);
}

TEST(QualityFlags, ABoneThatPassesIsFlaggedIfMostOthersDoNotFit) {
  Measured made(3, 1, swaying, 0, 100);
  made.at(0, 0).finest.correlation = 0.1;
  EXPECT_EQ(judged(made, 1)[2].quality.flag, "");
  made.at(1, 0).finest.correlation = 0.1;
  EXPECT_THAT(judged(made, 1)[2].quality.flag, testing::HasSubstr("most other bones do not fit"));
}

TEST(QualityFlags, TheFewPosesThatPassAreFlaggedIfNearlyAllOthersAre) {
  const Measured made(1, 20, swaying, 0, 100);
  EXPECT_THAT(judged(made, 3).front().quality.flag, testing::HasSubstr("nearly all other frames"));
  EXPECT_EQ(judged(made, 5).front().quality.flag, "");
  EXPECT_THAT(judged(made, 5).back().quality.flag, testing::HasSubstr("uncertain by 0.9 mm"));
}

TEST(QualityFlags, AFaultOfTheTrialIsReadOnceAndLendsItsReasonToNoOtherFrame) {
  const std::vector<PoseReport> poses{{3, 0, {.flag = kUncoveredFlag}},
                                      {3, 1, {.flag = kUncoveredFlag}},
                                      {4, 0, {.flag = "hidden"}},
                                      {5, 0, {.flag = "uncertain"}}};
  using testing::FieldsAre;
  EXPECT_THAT(ranges_to_read(poses), testing::ElementsAre(FieldsAre(kSeveralBones, 3, 3, kUncoveredFlag),
                                                          FieldsAre(0, 4, 5, "hidden")));
  EXPECT_THAT(ranges_to_read({poses[1]}), testing::ElementsAre(FieldsAre(1, 3, 3, kUncoveredFlag)));
}

}  // namespace
}  // namespace bonetrack::test
