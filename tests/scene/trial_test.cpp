#include "libtracker/scene/trial.h"

#include <gtest/gtest.h>

#include "libtracker/scene/track.h"

namespace bonetrack {
namespace {

constexpr double kExact = 1e-9;
constexpr Vec3 kCentre{40, -25, 60};

/// The pose with these angles that has the bone's centre at `place`.
Pose key(const Vec3& place, double yaw = 0, double pitch = 0, double roll = 0) {
  return pose_from_six({place.x, place.y, place.z, yaw, pitch, roll}) * Pose{{}, -kCentre};
}

void expect_even_steps(const Pose& first, const Pose& last, double total_degrees) {
  Track track(11);
  track.front() = first;
  track.back() = last;
  const Track filled = interpolated(track, kCentre);
  for (int frame = 1; frame < 11; ++frame) {
    const PoseError step = pose_error(filled[frame - 1].value(), filled[frame].value(), kCentre);
    EXPECT_NEAR(step.mm, norm(last * kCentre - first * kCentre) / 10, kExact);
    EXPECT_NEAR(step.degrees, total_degrees / 10, kExact);
  }
}

TEST(Track, FillingEveryFrameAgreesWithAskingForEach) {
  Track track(14);
  EXPECT_EQ(interpolated(track, kCentre), track);
  for (const int frame : {7, 2, 3, 11}) {
    track[frame] = key({1.0 * frame * frame, 3, -1.0 * frame}, 9.0 * frame);
    const Track filled = interpolated(track, kCentre);
    for (int other = 0; other < 14; ++other)
      EXPECT_EQ(filled[other], pose_at(track, other, kCentre)) << other;
  }
}

TEST(Track, KeysThatStraddle180DegreesOfYawTakeTheShortWay) {
  expect_even_steps(key({0, 0, 0}, 175), key({10, 0, 0}, -175), 10);
}

TEST(Track, KeysOnBothSidesOfAPitchOf90TakeTheShortWay) {
  expect_even_steps(key({0, 0, 0}, 0, 88, 0), key({0, 5, 0}, 180, 88, 180), 4);
}

TEST(Track, KeysStayAndTheEndsHold) {
  Track track(8);
  EXPECT_FALSE(pose_at(track, 3, kCentre));
  track[2] = key({1, 2, 3}, 10);
  track[5] = key({4, 5, 6}, 20);
  for (const int frame : {-4, 0, 2}) EXPECT_EQ(pose_at(track, frame, kCentre), track[2]);
  for (const int frame : {5, 7, 99}) EXPECT_EQ(pose_at(track, frame, kCentre), track[5]);
}

TEST(Track, TheCentreFollowsAParabolaBetweenInnerKeys) {
  Track track(13);
  for (const int frame : {0, 4, 8, 12}) track[frame] = key({1.0 * frame * frame, 0, 0});
  for (const int frame : {5, 6, 7})
    EXPECT_NEAR((pose_at(track, frame, kCentre).value() * kCentre).x, frame * frame, kExact);
}

Volume two_voxels() {
  return {.size = {3, 1, 1}, .voxels = {100, 300, 0}, .bone_from_voxel = {diagonal({2, -3, 4}), {10, 0, 0}}};
}

TEST(Volume, SamplesAreTrilinearAndFadeOutside) {
  EXPECT_DOUBLE_EQ(sample(two_voxels(), {0.25, 0, 0}), 150);
  EXPECT_DOUBLE_EQ(sample(two_voxels(), {-0.5, 0.5, 0}), 25);
  EXPECT_DOUBLE_EQ(sample(two_voxels(), {1, 0, -1}), 0);
  EXPECT_DOUBLE_EQ(sample(two_voxels(), {std::nan(""), 0, 0}), 0);
}

TEST(Volume, TheCentroidCountsVoxelsAndNotTheirValues) {
  Volume volume = two_voxels();
  EXPECT_EQ(voxel_size(volume), (Vec3{2, 3, 4}));
  EXPECT_EQ(make_bone("pair", volume).centre, (Vec3{11, 0, 0}));
  volume.voxels = {0, 0, 0};
  EXPECT_EQ(centroid(volume), (Vec3{12, 0, 0}));
}

TEST(Trial, HasTheFramesOfItsShortestVideo) {
  const Frame frame{.width = 1, .height = 1, .bytes = {9}};
  Trial trial;
  EXPECT_EQ(trial.frame_count(), 0);
  trial.views = {{.video = video_in_memory({frame, frame, frame})},
                 {.video = video_in_memory({frame, frame})}};
  EXPECT_EQ(trial.frame_count(), 2);
  EXPECT_EQ(trial.views[0].video->read(2)->at(0, 0), 9);
}

}  // namespace
}  // namespace bonetrack
