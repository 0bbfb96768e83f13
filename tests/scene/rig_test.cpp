#include <gmock/gmock.h>

#include "libtracker/scene/drawn_pose.h"
#include "libtracker/scene/track_inputs.h"

namespace bonetrack {
namespace {

using testing::ElementsAre;

const Pose kTurn{rotation_from_vector({0.004, -0.002, 0.001}), {0.3, 0, -0.2}};

SharedRig rig_with(const Pose& pose, double frames) {
  return shared_rig({{}, {pose, frames, {frames, 0.01, 3}}});
}

/// Of third degree in time.
Pose pose_at_moment(double time) {
  return {rotation_from_vector({0, 0, 0.03 * time + 0.004 * time * time}),
          {4 * time, 0.3 * time * time, 0.02 * time * time * time}};
}

BoneTrack moving(const SharedRig& rig) {
  BoneTrack track;
  for (int frame = 0; frame < 10; ++frame) track.put(frame, pose_at_moment(frame), {}, rig);
  return track;
}

Trial two_views(double stated_offset) {
  const Camera camera{100,
                      100,
                      from_rows({900, 0, 50}, {0, 900, 50}, {0, 0, 1}),
                      {rotation_from_vector({0.2, 0.9, 0}), {5, -3, 800}}};
  return {.views = {{.camera = camera}, {.camera = camera, .time_offset_frames = stated_offset}},
          .bones = {{}}};
}

TEST(DrawnPose, IsThatOfTheImagesMomentAsTheCorrectedCameraSeesIt) {
  const Trial trial = two_views(0.25);
  const Camera& camera = trial.views[1].camera;
  for (const double frames : {0.25, -0.75, 2.0, -2.1}) {
    const BoneTrack track = moving(rig_with(kTurn, frames));
    EXPECT_EQ(pose_to_draw(trial, track, 0, 4, 0), pose_at_moment(4));
    const Vec3 point{10, 20, 30};
    const Vec2 drawn = project(camera, pose_to_draw(trial, track, 0, 4, 1).value() * point);
    const Vec2 seen = project(corrected(camera, {kTurn}), pose_at_moment(4.25 + frames) * point);
    EXPECT_NEAR(std::hypot(drawn.x - seen.x, drawn.y - seen.y), 0, 1e-9) << frames;
  }
}

TEST(DrawnPose, ReachesHalfAFramePastTheEndAndNotTwo) {
  const Trial trial = two_views(0.5);
  EXPECT_TRUE(pose_error(pose_to_draw(trial, moving({}), 0, 9, 1).value(), pose_at_moment(9.5), {})
                  .within(0.2, 1e-6));
  EXPECT_FALSE(pose_to_draw(trial, moving(rig_with({}, 1.5)), 0, 9, 1));
}

TEST(DrawnPose, FollowsItsKeyWholeAndNoSuspectNeighbour) {
  const Trial trial = two_views(0.5);
  BoneTrack track = moving({});
  const Pose dragged{.translation = {0, 7, 0}};
  track.put(4, dragged * pose_at_moment(4));
  track.set(5, {.pose = Pose{.translation = {500, 0, 0}}, .quality = {.flag = "wrong"}});
  EXPECT_TRUE(pose_error(pose_to_draw(trial, track, 0, 4, 1).value(), dragged * pose_at_moment(4.5), {})
                  .within(1e-6, 1e-4));
}

TEST(Rig, IsComparedByValueAndStaysWithAPoseThatComesBackOrFillsAGap) {
  const SharedRig rig = rig_with(kTurn, 0.5);
  NamedTrack track("", {moving(rig)});
  EXPECT_EQ(track, NamedTrack("", {moving(rig_with(kTurn, 0.5))}));
  EXPECT_NE(track, NamedTrack("", {moving({})}));
  EXPECT_THAT(rigs_of(as_copies(track)), ElementsAre(rig));

  Tracks bare = track.poses();
  bare[0][3] = Pose{};
  merge(track, {NamedTrack::of_poses("", bare)});
  EXPECT_THAT(rigs_of(track), ElementsAre(rig, nullptr));
  track.edit(0).put(3, std::nullopt);
  track.edit(0).fill_with_curve({}, 12);
  EXPECT_THAT(rigs_of(track), ElementsAre(rig));
  EXPECT_EQ(track.rig_at(1, 0), rig);
}

TEST(Rig, LosesThePartThatAChangeOfInputsOutdates) {
  const TrackInputs before{{{0, {{"calibration", "a"}}}, {0, {{"calibration", "b"}}}}};
  const auto after = [&](double first_offset, double second_offset, const char* calibration) {
    NamedTrack track("", {moving(rig_with(kTurn, 0.5))});
    follow(change_between(before, {{{first_offset, {{"calibration", "a"}}},
                                    {second_offset, {{"calibration", calibration}}}}}),
           track);
    const CameraCorrection rest = correction_of(rig_of(track), 1);
    return std::tuple(rest.corrected_from_calibrated == kTurn, rest.time_offset_frames,
                      track.bone(0).at(3).quality.unchecked());
  };
  EXPECT_EQ(after(2, 2, "b"), std::tuple(true, 0.5, false));
  EXPECT_EQ(after(0, -0.5, "b"), std::tuple(true, 0.0, true));
  EXPECT_EQ(after(0, 0, "c"), std::tuple(false, 0.5, true));
}

}  // namespace
}  // namespace bonetrack
