#include "libtracker/estimation/quality_flags.h"

#include <gmock/gmock.h>

#include "libtracker/estimation/estimate.h"
#include "tests/estimation/measured.h"
#include "tests/support/patterns.h"

namespace bonetrack::test {
namespace {

/// The poses are good, and from the frame `certain` on they are uncertain. Camera 1's image of the bones is
/// moved to the right by `shift_pixels`.
std::vector<PoseReport> judged(const Measured& made, int certain, double shift_pixels = 0) {
  Solution solution{.unsmoothed = made.trajectories};
  for (const Trajectory& trajectory : made.trajectories) {
    solution.tracks.emplace_back(trajectory.poses.begin(), trajectory.poses.end());
    std::vector<PoseDoubt>& doubts = solution.doubts.emplace_back();
    const std::vector<Measurement>& own = made.evidence().survey->measurements[solution.doubts.size() - 1];
    for (int frame = 0; frame < std::ssize(trajectory.poses); ++frame)
      doubts.push_back({.uncertainty = {frame < certain ? 0.1 : 0.9, 0.1},
                        .cameras = static_cast<int>(own[frame].views.size()),
                        .weakest_correlation = 0.8});
  }
  Camera second = made.geometry().given(1);
  second.intrinsics[0][2] += shift_pixels;
  return judge_poses(made.evidence(), solution, std::array{made.geometry().given(0), second}, {1, 2});
}

TEST(QualityFlags, ACameraThatWasLeftOutIsNotSaidToBeBlindToABoneInItsImage) {
  Measured made(1, 1, [](int, double) { return Pose{}; }, 0, 100);
  made.at(0, 0).views.pop_back();
  const Camera camera = made.geometry().given(1);
  const auto flag_with_centre_outside_by = [&](double mm) {
    return judged(made, 1, -project(camera, {}).x - mm / pixel_size_at(camera, {}))[0].quality.flag;
  };
  EXPECT_THAT(judged(made, 1)[0].quality.flag,
              testing::HasSubstr("in camera 1's, its edges are overexposed"));
  // A cap of 6 mm is 22% of a ball of radius 10 mm.
  EXPECT_THAT(flag_with_centre_outside_by(4), test::is_like(".*only 2[0-4]% of it lies within camera 1's.*"));
  EXPECT_THAT(flag_with_centre_outside_by(12), testing::StartsWith("only one camera sees the bone"));
  EXPECT_FALSE(may_come_of_setup({.cost = 0.9, .flag = judged(made, 1)[0].quality.flag}));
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
