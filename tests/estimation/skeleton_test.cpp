#include <numeric>

#include "libtracker/geometry/algebra.h"
#include "tests/estimation/small_limb.h"
#include "tests/support/files.h"

namespace bonetrack::test {
namespace {

using testing::HasSubstr;

/// Against the first bone, since a corrected rig leaves the world's place open.
void expect_good_joints(const TrackResult& result, const SyntheticTrial& made) {
  for (const PoseReport& report : result.poses) {
    const auto joint = [&](const Tracks& tracks) {
      return inverse(tracks[0][report.frame].value()) * tracks[report.bone][report.frame].value();
    };
    EXPECT_TRUE(
        pose_error(joint(result.tracks), joint(made.truth), made.trial.bones[report.bone].centre).within());
    EXPECT_EQ(report.quality.flag, "");
  }
}

TEST(Skeleton, IsFoundWithNoStartThoughAJointIsBentFar) {
  const SyntheticTrial made = limb({.frames = 3, .swing_degrees = 4, .bend_degrees = -70});
  expect_all_good(on_cpu(made.trial, {}), made, 9);
}

TEST(Skeleton, OneKeyPlacesTheRestAcrossABoneThatIsNotListed) {
  const SyntheticTrial made = limb({.frames = 3, .bones = {0, 2}});
  expect_all_good(on_cpu(made.trial, {.start = one_key(made)}), made, 6);
}

TEST(Skeleton, TheSameTrialAtAFifthAndAtThreeTimesTheSizeGivesTheSameResult) {
  const SyntheticTrial made = limb({.frames = 10, .late_frames = 0.3});
  const TrackResult result = on_cpu(made.trial, {.start = one_key(made)});
  for (const double scale : {0.2, 3.0}) {
    const SyntheticTrial other = limb({.frames = 10, .late_frames = 0.3, .scale = scale});
    const TrackResult scaled = on_cpu(other.trial, {.start = one_key(other), .tolerance = {scale, 2}});
    ASSERT_EQ(scaled.poses.size(), result.poses.size());
    EXPECT_NEAR(scaled.cameras[1].time_offset_frames, result.cameras[1].time_offset_frames, 0.01);
    for (std::size_t i = 0; i < result.poses.size(); ++i) {
      const auto& [frame, bone, quality, share, ray] = result.poses[i];
      Pose pose = scaled.tracks[bone][frame].value();
      pose.translation = pose.translation / scale;
      EXPECT_TRUE(pose_error(pose, result.tracks[bone][frame].value(), made.trial.bones[bone].centre)
                      .within(0.03, 0.15))
          << scale;
      EXPECT_NEAR(scaled.poses[i].quality.uncertainty.value().mm / scale / quality.uncertainty.value().mm, 1,
                  0.2);
      EXPECT_EQ(scaled.poses[i].suspect(), quality.suspect());
    }
  }
}

TEST(Skeleton, ALateCameraIsCorrectedForAndItsUncoveredFramesAreFlagged) {
  for (const double late : {0.5, 2.0}) {
    const SyntheticTrial made = limb({.frames = 16, .period_frames = 30, .late_frames = late});
    const TrackResult result = on_cpu(made.trial, {.start = one_key(made)});
    EXPECT_NEAR(result.rig.at(1).time_offset_frames, late, 0.05);
    for (const PoseReport& report : result.poses) {
      const bool is_covered = report.frame + 0.5 >= late;
      EXPECT_EQ(report.suspect(), !is_covered) << report.frame << ": " << report.quality.flag;
      EXPECT_TRUE(!is_covered || error_of(report, result, made.truth, made.trial).value().within(0.5, 1.5))
          << report.frame;
    }
  }
}

TEST(Skeleton, OneFrameBorrowsItsNeighboursToMeasureALateCameraOrToCorrectForIt) {
  const SyntheticTrial made = limb({.frames = 24, .period_frames = 30, .late_frames = 1.5});
  TrackOptions options{.first_frame = 15, .last_frame = 15, .start = made.truth};
  const TrackResult measured = on_cpu(made.trial, options);
  EXPECT_NEAR(measured.rig.at(1).time_offset_frames, 1.5, 0.05);
  options.rig = measured.rig;
  options.fixed_cameras = true;
  for (const TrackResult& result : {measured, on_cpu(made.trial, options)}) {
    EXPECT_EQ(result.poses.size(), 3U);
    EXPECT_FALSE(result.tracks[0][14] || result.tracks[0][16]);
    expect_all_good(result, made, 3);
  }
}

TEST(Skeleton, ARunThatIsStoppedBeforeItCanTellALateCameraFromAKnockedOneIsFlagged) {
  const SyntheticTrial made = limb({.frames = 24, .period_frames = 30, .late_frames = 2});
  std::stop_source stop;
  const TrackResult result =
      track(*gpu::open_device({.backend = gpu::Backend::kCpu}), made.trial,
            {.first_frame = 15, .start = made.truth},
            {.on_progress = [&](auto&&...) { stop.request_stop(); }, .stop = stop.get_token()});
  ASSERT_FALSE(result.poses.empty());
  for (const PoseReport& report : result.poses) EXPECT_TRUE(report.suspect());
}

TEST(Skeleton, ARotatedCalibrationLeavesTheJointsRightUnlessTheCamerasAreFixed) {
  SyntheticTrial made = limb({.frames = 8});
  Pose& camera_from_world = made.trial.views[1].camera.camera_from_world;
  camera_from_world = pose_from_six({0, 0, 0, 0, 0.1, 0.3}) * camera_from_world;
  const TrackResult result = on_cpu(made.trial, {.start = one_key(made)});
  EXPECT_GT(result.cameras[1].correction_pixels, 1);
  expect_good_joints(result, made);
  const TrackResult fixed = on_cpu(made.trial, {.start = one_key(made), .fixed_cameras = true});
  EXPECT_TRUE(fixed.rig.empty());
  EXPECT_GT(fixed.cameras[1].correction_pixels, 1);
  for (const PoseReport& report : fixed.poses)
    EXPECT_THAT(report.quality.flag, HasSubstr("cameras disagree"));
  EXPECT_EQ(ranges_to_review(fixed.poses).size(), 3U);
  EXPECT_THAT(ranges_to_read(fixed.poses),
              testing::ElementsAre(testing::FieldsAre(kSeveralBones, 0, 7, kFaultyRigFlag)));
  EXPECT_LT(accuracy_of(fixed, made.truth, made.trial).median.degrees, 1);
}

TEST(Skeleton, IsFoundWithNoStartThoughAKnockPartsTheViewsFurtherThanARefinementReaches) {
  SyntheticTrial made = limb({.frames = 3});
  Pose& camera_from_world = made.trial.views[1].camera.camera_from_world;
  camera_from_world = pose_from_six({0, 0, 0, 0, 0, 0.7}) * camera_from_world;
  const TrackResult result = on_cpu(made.trial, {});
  EXPECT_GT(result.cameras[1].correction_pixels, 4);
  expect_good_joints(result, made);
}

TEST(Skeleton, FlagsFollowTheTolerance) {
  const SyntheticTrial made = limb({.frames = 2});
  for (const PoseReport& report : on_cpu(made.trial, {.start = made.start(), .tolerance = {0.02, 2}}).poses)
    EXPECT_THAT(report.quality.flag, HasSubstr("uncertain by"));
}

TEST(Skeleton, TheOtherSideIsFlagged) {
  SyntheticTrial made = limb({.frames = 2});
  for (Bone& bone : made.trial.bones) {
    Volume mirrored = *bone.volume;
    for (auto row = mirrored.voxels.begin(); row != mirrored.voxels.end(); row += mirrored.size[0])
      std::reverse(row, row + mirrored.size[0]);
    bone = make_bone(bone.name, std::move(mirrored));
  }
  for (const PoseReport& report : on_cpu(made.trial, {.start = made.start()}).poses)
    EXPECT_TRUE(report.suspect()) << report.bone;
}

TEST(RealData, SlowlyAWholeFootIsFoundWithNoStart) {
  SKIP_WITHOUT_REAL_DATA();
  const LabelledCt foot = read_labelled_ct({real_data("foot/ct.nrrd"), real_data("foot/bones.seg.nrrd")}, {});
  LimbOptions options{.frames = 10, .bones = std::vector<int>(14), .joint = {{0, 2}}, .late_frames = 0.5};
  std::iota(options.bones.begin(), options.bones.end(), 0);
  const SyntheticTrial made = synthesize_limb(foot, options).made;
  const Accuracy accuracy = accuracy_of(on_cpu(made.trial, {.first_frame = 1}), made.truth, made.trial);
  EXPECT_GE(accuracy.good, 0.95 * 14 * 9);
  EXPECT_LE(accuracy.good_flagged, 0.1 * accuracy.good);
}

}  // namespace
}  // namespace bonetrack::test
