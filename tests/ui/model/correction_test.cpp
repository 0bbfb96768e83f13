// What C mends, and what a run says while it searches.

#include "ui/model/correction.h"
#include "libtracker/registration/shape.h"
#include "tests/estimation/small_limb.h"
#include "tests/ui/model/desk.h"
#include "ui/model/bone_groups.h"
#include "ui/model/key_edits.h"
#include "ui/model/tracking.h"

namespace bonetrack::ui {
namespace {

class Corrections : public testing::Test {
 protected:
  void open(const SyntheticTrial& made) {
    truth = made.truth;
    Loaded loaded{.trial = made.trial};
    loaded.project.cameras.resize(2);
    for (const Bone& bone : made.trial.bones) loaded.project.bones.push_back({.name = bone.name});
    loaded.project.tracks = {NamedTrack::of_poses("Main", truth)};
    desk.session.choose_device({.backend = gpu::Backend::kCpu});
    document.open(loaded);
  }
  void open_wrist(int bones) {
    open(synthesize(procedural_model(bones), {.size = 440, .motion = {.frames = 7, .peak_mm = 2}}));
  }

  /// `motion` is in the world.
  void spoil(int bone, const FrameRange& frames, const Motion& motion) {
    document.edit("Spoil", kPoses, [&](Content& content) {
      for (const int frame : frames.frames())
        content.own_track(bone).set(frame,
                                    {moved(*truth[bone][frame], centre(bone), motion), {.flag = "poor fit"}});
    });
  }
  void correct() {
    track_frame(desk.session, {});
    desk.finish();
  }
  void expect_all_right() const {
    for (int bone = 0; bone < document.bone_count(); ++bone) {
      for (int frame = 0; frame < document.frame_count(); ++frame) {
        const PoseError error = pose_error(document.pose(bone, frame), *truth[bone][frame], centre(bone));
        EXPECT_TRUE(document.track(bone).has_key(frame) && error.within() &&
                    !document.track(bone).is_suspect(frame))
            << "bone " << bone << ", frame " << frame << ": " << error.mm << " mm, " << error.degrees
            << " degrees; " << document.track(bone).at(frame).quality.flag;
      }
    }
  }
  [[nodiscard]] Vec3 centre(int bone) const { return document.trial().bones[bone].centre; }

  Desk desk;
  Document& document = desk.document;
  Tracks truth;
};

TEST_F(Corrections, AFlippedStretchIsMendedFromTheNeighbouringFrames) {
  open_wrist(1);
  const Vec3 shaft = truth[0][3]->rotation * measure_shape(document.trial().bones[0]).axes[0];
  // At the trial's start only the frames after it can help.
  for (const FrameRange& frames : {FrameRange{2, 4}, FrameRange{0, 1}, FrameRange{5, 5}}) {
    spoil(0, frames, {.rotation_radians = radians(180) * shaft});
    document.set_frame((frames.first + frames.last) / 2);
    correct();
    expect_all_right();
    EXPECT_THAT(desk.notices.back().text,
                testing::HasSubstr("neighbouring frames gave a better fit of radius"));
  }
}

TEST_F(Corrections, ARightPoseIsNotDrawnToWrongNeighbours) {
  open_wrist(1);
  const Vec3 shaft = truth[0][3]->rotation * measure_shape(document.trial().bones[0]).axes[0];
  spoil(0, {0, 6}, {.rotation_radians = radians(180) * shaft});
  accept_stretch(document);
  document.set_frame(3);
  set_pose(document, *truth[0][3], "Move Bone");
  correct();
  EXPECT_TRUE(pose_error(document.pose(0, 3), *truth[0][3], centre(0)).within());
}

TEST_F(Corrections, OneDragMendsTheBonesThatSlippedWithIt) {
  open(test::limb({.frames = 10}));
  spoil(1, {3, 6}, {{25, 0, 20}});
  spoil(2, {2, 7}, {{25, 0, 20}});
  const Tracks spoilt = document.tracks();
  document.set_bone(1);
  document.set_frame(5);
  set_pose(document, moved(*truth[1][5], centre(1), {{1.5, -1, 1}}), "Move Bone");
  correct();
  expect_all_right();
  EXPECT_EQ(document.tracks()[0], spoilt[0]);
  for (const int frame : {2, 7}) EXPECT_EQ(document.tracks()[1][frame], spoilt[1][frame]);
  document.undo();
  EXPECT_EQ(document.tracks()[2], spoilt[2]);
}

TEST_F(Corrections, ARoughDragOfTheSkeletonStartsEveryBone) {
  open(test::limb({.frames = 4}));
  document.edit("New Track", kPoses, [](Content& content) { content.add_track("Track", {}); });
  select_all_bones(document);
  set_pose(document, moved(*truth[0][0], centre(0), {{3, -3, 2}, {0.05, -0.1, 0.08}}), "Move Bones");
  track_everything(desk.session);
  desk.finish();
  expect_all_right();
}

TEST_F(Corrections, OnlyRelatedBonesThatMayBeTrackedAreTakenAlong) {
  Loaded loaded = trial_in_memory(4, 100);
  document.open(loaded);
  truth = Tracks(4, Track(100, Pose{}));
  spoil(0, {50, 52}, {});
  for (const int bone : {1, 2, 3}) spoil(bone, {0, 99}, {});
  document.select_bones({0, 1, 2});
  group_selected(document, "forearm");
  set_switch(document, {2}, &BoneSource::locked, true, "Lock");
  document.set_bone(0);
  document.set_frame(51);
  EXPECT_EQ(plan_correction(document).companions, (Stretches{{1, {40, 62}}}));
}

TEST_F(Corrections, AnAcceptedPoseThatIsFoundAgainIsNotFlaggedAgain) {
  open_wrist(1);
  // No pose is this certain, so every one is flagged.
  const TrackOptions strict{.bones = {0}, .tolerance = {1, 0.1}};
  track_range(desk.session, strict);
  desk.finish();
  ASSERT_EQ(suspect_count(document), 7);
  accept_stretch(document);
  check_poses(desk.session);
  desk.finish();
  EXPECT_EQ(suspect_count(document), 0);
  EXPECT_THAT(desk.notices.back().text, testing::HasSubstr("none is suspect"));
  document.edit("Accept a wrong one", kPoses, [&](Content& content) {
    PoseRecord record = content.track().bone(0).at(3);
    record.pose->translation.x += 2;
    content.own_track(0).set(3, record);
  });
  track_range(desk.session, strict);
  desk.finish();
  EXPECT_TRUE(document.track(0).is_suspect(3));
  EXPECT_TRUE(document.track(0).at(0).quality.accepted);
  EXPECT_THAT(desk.notices.back().text, testing::HasSubstr("of which you had accepted"));
}

TEST_F(Corrections, ASearchIsNamedAfterItsBone) {
  open_wrist(2);
  document.edit("Clear", kPoses, [](Content& content) { content.own_track(1) = BoneTrack(Track(7)); });
  track_range(desk.session, {.first_frame = 0, .last_frame = 0, .bones = {0, 1}});
  const std::string title = desk.session.task_title();
  EXPECT_EQ(title, "Tracking radius and ulna");
  std::string said = title;
  // The status line looks from time to time, as this does.
  std::jthread watcher([&](const std::stop_token& stop) {
    for (; said == title && !stop.stop_requested(); said = desk.session.activity())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    desk.session.cancel();
  });
  desk.finish();
  watcher = {};
  EXPECT_EQ(said, "Searching for ulna");
}

}  // namespace
}  // namespace bonetrack::ui
