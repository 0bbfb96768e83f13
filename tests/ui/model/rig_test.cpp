#include "tests/ui/model/desk.h"
#include "ui/model/key_edits.h"
#include "ui/model/picture.h"

namespace bonetrack::ui {
namespace {

TEST(CorrectedCameras, AnEditKeepsTheRigAndShowsInALateCameraAtOnce) {
  const Pose turn{rotation_from_vector({0.005, 0, 0}), {}};
  const SharedRig rig = shared_rig({{}, {turn, 2}});
  Loaded loaded = trial_in_memory(2, 8);
  BoneTrack keys;
  for (int frame = 0; frame < 8; ++frame) keys.put(frame, Pose{.translation = {3.0 * frame, 0, 0}}, {}, rig);
  loaded.project.tracks = {{"tracked", {keys}}};
  Document document;
  document.open(loaded);
  document.set_frame(4);
  EXPECT_EQ(document.image_shown(0), 4);
  EXPECT_EQ(document.image_shown(1), 2);

  const Pose placed{.translation = {1, 20, 3}};
  const Pose& calibrated = loaded.trial.views[1].camera.camera_from_world;
  // The second bone has no key yet.
  for (const int bone : {0, 1}) {
    document.set_bone(bone);
    set_pose(document, placed, "Move Bone");
    EXPECT_EQ(document.track(bone).at(4).rig, rig);
    EXPECT_EQ(document.camera(1).camera_from_world, turn * calibrated);
    const ShownBone shown = shown_bones(document).back();
    EXPECT_EQ(shown.in_views.at(0), placed);
    EXPECT_TRUE(
        pose_error(calibrated * shown.in_views.at(1), turn * calibrated * placed, {}).within(1e-9, 1e-5));
  }
  document.undo();
  document.undo();
  EXPECT_EQ(document.track(0), keys);
}

}  // namespace
}  // namespace bonetrack::ui
