#include "libtracker/base/error.h"
#include "tests/ui/model/desk.h"
#include "ui/model/exchange.h"
#include "ui/model/handles.h"
#include "ui/model/key_edits.h"
#include "ui/model/placement.h"
#include "ui/model/results.h"

namespace bonetrack::ui {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Editing : public testing::Test {
 protected:
  Editing() { document.open(trial_in_memory(2, 21)); }

  /// Puts the bone's centre, and not its origin, at the place that `six` gives.
  void put_key(int frame, const SixNumbers& six) {
    document.set_frame(frame);
    set_pose(document, pose_from_six(six) * Pose{.translation = -centre()}, "Move Bone");
  }
  [[nodiscard]] Vec3 centre() const { return document.trial().bones[document.bone()].centre; }
  [[nodiscard]] Vec3 centre_in(int frame) const { return document.pose(document.bone(), frame) * centre(); }
  [[nodiscard]] std::vector<int> keys() const {
    std::vector<int> frames;
    for (int frame = 0; frame < document.frame_count(); ++frame) {
      if (document.track(document.bone()).has_key(frame)) frames.push_back(frame);
    }
    return frames;
  }
  /// Between keys in frames 0 and 20 that are 20 mm and `degrees` apart.
  void expect_even_motion(double degrees) const {
    const PoseCurves curves = curves_of(document.track(0).poses(), centre());
    for (int frame = 1; frame <= 20; ++frame) {
      EXPECT_LT(norm(centre_in(frame) - Vec3{1.0 * frame, 0, 0}), 1e-6) << frame;
      EXPECT_NEAR(pose_error(document.pose(0, frame - 1), document.pose(0, frame), centre()).degrees,
                  degrees / 20, 1e-4);
      for (int angle = 3; angle < 6; ++angle)
        EXPECT_LT(std::abs(curves.values[frame][angle] - curves.values[frame - 1][angle]), degrees / 10);
      EXPECT_TRUE(pose_error(curves.pose_of(curves.values[frame]), document.pose(0, frame), centre())
                      .within(1e-6, 1e-4));
    }
  }

  Desk desk;
  Document& document = desk.document;
};

TEST_F(Editing, BonesWithNoPosesStartWhereAllCamerasLook) {
  for (int bone = 0; bone < 2; ++bone) {
    document.set_bone(bone);
    EXPECT_THAT(keys(), ElementsAre());
    for (const View& view : document.trial().views) {
      const Vec2 pixel = project(view.camera, centre_in(0));
      EXPECT_LT(std::hypot(pixel.x - 110, pixel.y - 110), 10);
    }
  }
}

TEST_F(Editing, KeysEitherSideOfHalfATurnShowNoJump) {
  put_key(0, {0, 0, 0, 170, 10, 0});
  put_key(20, {20, 0, 0, -170, 10, 0});
  expect_even_motion(20);
}

TEST_F(Editing, APitchThatPassesNinetyDegreesShowsNoJump) {
  const Pose first = pose_from_six({0, 0, 0, 30, 80, 5});
  const Mat3 last = first.rotation * rotation_from_vector({0, radians(20), 0});
  put_key(0, six_from_pose(first));
  put_key(20, six_from_pose({last, {20, 0, 0}}));
  expect_even_motion(20);
}

TEST_F(Editing, AGestureIsOneStepAndUndoKnowsTheSavedState) {
  const int gesture = document.new_gesture();
  for (const double x : {1.0, 2.0, 3.0}) set_pose(document, {.translation = {x, 0, 0}}, "Move Bone", gesture);
  EXPECT_TRUE(document.is_modified());
  document.set_frame(7);
  document.undo();
  EXPECT_THAT(keys(), ElementsAre());
  EXPECT_EQ(document.frame(), 0);
  EXPECT_FALSE(document.is_modified());
  document.redo();
  EXPECT_EQ(document.pose(0, 0).translation.x, 3);
}

TEST_F(Editing, KeysAreCopiedMovedAndDeletedAwayFromThePlayhead) {
  for (const int frame : {2, 4, 9}) put_key(frame, {1.0 * frame, 0, 0, 0, 0, 0});
  document.select_keys({2, 4});
  const CopiedKeys copied = copy_keys(document);
  delete_keys(document);
  EXPECT_THAT(keys(), ElementsAre(9));
  document.set_frame(12);
  paste_keys(document, copied);
  EXPECT_THAT(keys(), ElementsAre(9, 12, 14));
  KeyDrag(document).move_by_frames(100);
  EXPECT_THAT(keys(), ElementsAre(9, 18, 20));
  KeyDrag(document).change_value(1, 5);
  EXPECT_LT(norm(centre_in(20) - Vec3{4, 5, 0}), 1e-9);
  for (int step = 0; step < 4; ++step) document.undo();
  EXPECT_THAT(keys(), ElementsAre(2, 4, 9));
}

TEST_F(Editing, SmoothingHalvesASpike) {
  put_key(0, {0, 0, 0, 0, 0, 0});
  put_key(2, {2, 0, 0, 0, 0, 0});
  put_key(1, {1, 8, 0, 0, 0, 0});
  smooth_keys(document);
  EXPECT_LT(norm(centre_in(1) - Vec3{1, 4, 0}), 1e-9);
}

TEST_F(Editing, LockedKeysAndBonesRefuseEdits) {
  put_key(3, {1, 2, 3, 0, 0, 0});
  toggle_key_locks(document);
  const int revision = document.revision();
  EXPECT_THROW(put_key(3, {}), InputError);
  EXPECT_THROW(delete_keys(document), InputError);
  EXPECT_THROW(paste_keys(document, {{0, Pose{}}}), InputError);
  EXPECT_EQ(document.revision(), revision);
  document.edit("Lock", kSetup, [](Content& content) { content.project.bones[0].locked = true; });
  EXPECT_THROW(put_key(5, {}), InputError);
  import_tracks(document, {NamedTrack::of_poses("", {Track(21, Pose{}), Track(21, Pose{})})}, "", {});
  EXPECT_THAT(keys(), ElementsAre(3));
  EXPECT_TRUE(document.track(1).has_key(20));
}

TEST_F(Editing, TheNextSuspectGoesByFrameAndRoundTheEnd) {
  document.edit("Flag", kPoses, [](Content& content) {
    content.own_track(1).set_quality(4, {.flag = "poor fit"});
    for (const int frame : {9, 10, 11}) content.own_track(0).set_quality(frame, {.flag = "jump"});
  });
  EXPECT_EQ(next_suspect(document, 1)->bone, 1);
  EXPECT_EQ(next_suspect(document, -1)->frame, 11);
  EXPECT_THAT(suspect_stretch(document.track(0), 10, 21), ElementsAre(9, 11));
  document.set_frame(11);
  accept_keys(document);
  EXPECT_EQ(suspect_count(document), 3);
  EXPECT_EQ(next_suspect(document, 1)->frame, 4);
}

TEST_F(Editing, HandlesStayUnderThePointer) {
  const Camera& camera = document.trial().views[1].camera;
  Gizmo gizmo{camera, {rotation_from_vector({0.3, 0.5, -0.2}), document.focus()}, Tool::kTranslate, 40};
  const Vec2 middle = project(camera, document.focus());
  for (const Handle& handle : gizmo.handles()) {
    const Vec2 from = handle.grip == Grip::kFree ? middle : handle.line.back();
    ASSERT_EQ(gizmo.grip_at(from, 2), handle.grip);
    const Vec2 to = handle.line.back();
    const Vec2 reached =
        project(camera, document.focus() + gizmo.dragged(handle.grip, middle, to).translation_mm);
    EXPECT_LT(std::hypot(reached.x - to.x, reached.y - to.y), 2);
  }
  gizmo.tool = Tool::kRotate;
  const Motion turn = gizmo.dragged(Grip::kAroundView, {middle.x + 40, middle.y}, {middle.x, middle.y + 40});
  EXPECT_NEAR(norm(turn.rotation_radians), radians(90), 0.02);
}

TEST_F(Editing, MovingThePivotLeavesTheBoneAndItThenTurnsThere) {
  put_key(0, {5, 6, 7, 20, 30, 40});
  const Pose pose = document.pose(0, 0);
  document.change_view([](ViewState& view) { view.tool = Tool::kPivot; });
  apply_tool(document, pose, document.pivot(0), {{10, 0, 0}}, 0);
  EXPECT_EQ(document.pose(0, 0), pose);
  document.change_view([](ViewState& view) { view.tool = Tool::kRotate; });
  apply_tool(document, pose, document.pivot(0), {.rotation_radians = {0, 0, radians(180)}}, 0);
  EXPECT_LT(norm(centre_in(0) - Vec3{25, 6, 7}), 1e-9);
}

TEST_F(Editing, TheEpipolarLineRunsThroughThePoint) {
  const std::vector<Camera> cameras = document.trial().cameras();
  const Vec3 point = document.focus() + Vec3{20, -30, 10};
  const std::vector<Vec2> line =
      epipolar_line(cameras[1], ray_through(cameras[0], project(cameras[0], point)));
  const Vec2 pixel = project(cameras[1], point);
  const auto distance = [](const Vec2& a, const Vec2& b) { return std::hypot(a.x - b.x, a.y - b.y); };
  EXPECT_NEAR(distance(line.at(0), pixel) + distance(pixel, line.at(1)), distance(line[0], line[1]), 1e-6);
}

TEST_F(Editing, ThreeLandmarksPlaceABone) {
  const Pose target = moved(document.pose(0, 0), centre(), {{8, -5, 12}, {0.4, -0.7, 0.2}});
  Placement placement(desk.session);
  placement.begin_by_landmarks();
  for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    placement.click_surface({centre_in(0) + 300 * side, -side});
    ASSERT_FALSE(placement.wants_surface_point());
    const Vec3 point = target * placement.marks().back().in_bone;
    for (int camera = 0; camera < 2; ++camera)
      placement.click_view(camera, project(document.trial().views[camera].camera, point));
  }
  EXPECT_FALSE(placement.is_active());
  EXPECT_TRUE(pose_error(document.pose(0, 0), target, centre()).within(1e-3, 1e-2));
}

TEST_F(Editing, SmoothingKeepsTheRawTrackBesideTheNewOne) {
  for (int frame = 0; frame < 21; ++frame) put_key(frame, {frame % 2 == 0 ? 1.0 : -1.0, 0, 0, 0, 0, 0});
  document.edit("Flag", kPoses,
                [](Content& content) { content.own_track(0).set_quality(4, {.flag = "jump"}); });
  add_smoothed_track(document, {.cutoff_hz = 10}, 100, {});
  EXPECT_EQ(document.track(0).at(4).quality.flag, "jump");
  EXPECT_LT(norm(centre_in(10)), 0.2);
  document.switch_track(document.content().compared);
  EXPECT_NEAR(centre_in(10).x, 1, 1e-9);
}

TEST(ViewState, NonsenseInAProjectLeavesDefaults) {
  const ViewState view = restore_view(
      {{"mode", "sepia"}, {"camera0", "1e99 a"}, {"camera1", "1e6 -4 0.25 0.5 0"}, {"orbit", "nan"}}, 2);
  EXPECT_EQ(view.mode, ViewMode::kOutlines);
  EXPECT_EQ(view.cameras[0].zoom, 1);
  EXPECT_EQ(view.cameras[1].zoom, kGreatestZoom);
  EXPECT_GT(view.cameras[1].window, 0);
  EXPECT_EQ(view.orbit.distance_mm, 0);
}

}  // namespace
}  // namespace bonetrack::ui
