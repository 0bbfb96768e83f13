#include <malloc.h>

#include <QAbstractButton>

#include "tests/ui/window/window_test.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

using Editing = OpenWindow;

TEST_F(Editing, EveryCommandHasATipAndAKeyOfItsOwn) {
  std::set<QKeySequence> keys;
  for (const QAction* action : user.window.actions()) {
    SCOPED_TRACE(action->objectName().toStdString());
    EXPECT_FALSE(action->shortcut().toString().isEmpty());
    EXPECT_NE(action->toolTip().indexOf('('), 0);
    for (const QKeySequence& key : action->shortcuts()) EXPECT_TRUE(keys.insert(key).second);
  }
  EXPECT_GT(keys.size(), 70);
  for (const QAbstractButton* button : user.window.findChildren<QAbstractButton*>()) {
    if (!button->isVisible() || !button->text().isEmpty()) continue;
    EXPECT_FALSE(button->toolTip().isEmpty()) << button->objectName().toStdString();
  }
}

TEST_F(Editing, HandlesAndArrowsMoveTheBoneThatWasClicked) {
  const Vec3 centre = document.trial().bones[1].centre;
  for (int clicks = 0; clicks < 2 && document.bone() != 1; ++clicks)
    Driver::click_at(user.view(1), user.place_of(1, document.pose(1, 0) * centre));
  ASSERT_EQ(document.bone(), 1);
  const auto error = [&] { return error_of(document, example().truth, 1, 0); };
  user.press("Shift+Right");
  EXPECT_NEAR(error().mm, 2, 1e-3);
  user.press("Shift+Left");
  user.press("E");
  const QPointF middle = user.place_of(0, user.pivot());
  const QImage other_view = user.view(1).grab().toImage();
  Driver::hold(user.view(0), middle + QPointF(72, 0));
  Driver::move(user.view(0), middle + QPointF(51, 51));
  EXPECT_NEAR(error().degrees, 45, 2);
  EXPECT_LT(error().mm, 1e-3);
  user.settle();
  EXPECT_GT(share_changed(other_view, user.view(1).grab().toImage()), 0.002);
  user.press("Esc");
  Driver::release(user.view(0), middle);
  EXPECT_LT(error().degrees, 1e-3);
  user.type("pose_X", "12,5");
  EXPECT_NEAR(user.pivot().x, 12.5, 1e-9);
  user.press("W");
  EXPECT_EQ(document.view().tool, Tool::kTranslate) << "Enter hands the keys back to the views";
}

TEST_F(Editing, KeysAreSelectedDraggedAndDeletedInTheTimeline) {
  CurveEditor& editor = user.window.timeline().editor();
  Driver::drag(editor, {editor.strip_of(0, 3).left(), editor.height() - 2.0},
               {editor.strip_of(0, 4).right(), editor.strip_of(1, 4).bottom()});
  EXPECT_THAT(document.selected_keys(), testing::ElementsAre(3, 4));
  user.press("Del");
  EXPECT_EQ(document.frame(), 0);
  EXPECT_TRUE(document.track(0).has_key(0));
  EXPECT_FALSE(document.track(0).has_key(3));
  user.settle();
  const QPointF key = editor.place_of(0, 5);
  Driver::drag(editor, key, {editor.place_of(0, 4).x(), key.y()});
  EXPECT_TRUE(pose_error(*document.track(0).poses().at(4), *example().truth[0][5], {}).within(1e-6, 1e-4));
  user.press("End");
  user.press("S");
  EXPECT_TRUE(document.track(0).has_key(5));
  user.press("Space");
  user.wait_until("playback to go round", [&] { return document.frame() < 5; });
}

TEST_F(Editing, AnotherRatersTrackIsSwitchedToPlottedAndItsOffsetNamed) {
  Tracks other = example().truth;
  for (std::optional<Pose>& pose : other[0]) pose->translation.y += 5;
  write_tracks(home / "rater.tra", other);
  user.drop(home / "rater.tra");
  user.click("accept");
  EXPECT_THAT(user.notices(), HasSubstr("constant offset"));
  EXPECT_NEAR(error_of(document, example().truth, 0, 0).mm, 5, 1e-6);
  user.press("Shift+X");
  EXPECT_THAT(user.window.timeline().editor().plotted()[1],
              testing::AllOf(testing::SizeIs(6), testing::Each(testing::DoubleNear(5, 1e-6))));
  user.press("X");
  EXPECT_LT(error_of(document, example().truth, 0, 0).mm, 1e-6);
}

TEST_F(Editing, TheTrackDialogRunsTheSimplexOnItsRangeAndEscCancels) {
  const Tracks before = document.tracks();
  user.press("T");
  user.type("first", "2");
  user.type("last", "2");
  user.choose("method", "Simplex");
  user.click("accept");
  user.settle();
  EXPECT_EQ(document.track(0).at(2).settings->at("method"), "simplex");
  EXPECT_EQ(document.track(0).poses()[3], before[0][3]);
  user.press("Ctrl+T");
  user.press("F5");
  user.press("Esc");
  user.settle();
  EXPECT_THAT(user.text_of("hint").toStdString(), HasSubstr("Stopped"));
}

TEST_F(Editing, TheNextSuspectIsBroughtIntoSight) {
  document.edit("Flag", kPoses,
                [](Content& content) { content.own_track(1).set_quality(4, {.flag = "poor fit"}); });
  Driver::turn_wheel(user.view(0), {20, 20}, 10);
  user.press("N");
  EXPECT_EQ(document.frame(), 4);
  EXPECT_EQ(user.text_of("quality"), "Suspect: poor fit");
  EXPECT_TRUE(QRectF(user.view(0).rect()).contains(user.place_of(0, user.pivot())));
  user.press("A");
  EXPECT_EQ(user.look_for("suspects"), nullptr);
}

TEST_F(Editing, ACtWithItsLabelMapAddsABoneForEachLabel) {
  if (!BONETRACK_READS_SCANS) GTEST_SKIP() << "this build reads no medical volumes";
  const std::string header =
      "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 16 16 16\nspace: left-posterior-superior\n"
      "space directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (0,0,0)\nencoding: raw\n\n";
  user.press("Ctrl+Shift+N");
  user.click("add_ct");
  user.give_path(home.write("ct.nrrd", header + std::string(4096, '\x7f')));
  user.give_path(home.write(
      "labels.nrrd", header + std::string(1024, '\1') + std::string(2048, '\0') + std::string(1024, '\2')));
  user.wait_until("a preview", [&] { return user.text_of("source_status").contains("16 × 16"); });
  user.click("accept");
  user.wait_until("the bones", [&] { return document.bone_count() == 4; });
  EXPECT_NEAR(norm(document.trial().bones[3].centre - document.trial().bones[2].centre), 12, 0.1);
  EXPECT_TRUE(document.track(1).has_key(5)) << "the old bones keep their tracks";
}

TEST_F(Editing, SlowlyAClickInEachViewFindsABone) {
  user.press("Ctrl+T");
  user.press("P");
  const Vec3 centre = *example().truth[0][0] * document.trial().bones[0].centre;
  for (int camera = 0; camera < 2; ++camera)
    Driver::click_at(user.view(camera), user.place_of(camera, centre));
  user.settle();
  EXPECT_TRUE(error_of(document, example().truth, 0, 0).within());
}

using Trials = WindowTest;

TEST_F(Trials, WithNoneOneOrSixBonesSurviveEveryPlainKey) {
  const test::Example six(6, 2, 220, 3);
  Driver user;
  for (const int bones : {6, 1, 0}) {
    Project project = read_project(six.cfg, {});
    project.bones.resize(bones);
    project.cameras.resize(bones == 1 ? 1 : 3);
    user.document.open({project, load_trial(project, {})});
    for (const QString& key : QString("S Z F B 2 E Up H H D Down N K . S L M A X P Esc Del 3 0").split(' '))
      user.press(key);
    user.settle();
    EXPECT_EQ(user.document.is_modified(), bones > 0);
    EXPECT_THAT(user.notices(), testing::Not(HasSubstr("failed")));
    EXPECT_GT(user.view(0).pictures_shown(), 0);
  }
}

TEST_F(Trials, SlowlyTheDemoOpensWithItsTruthBeside) {
  const Driver user;
  user.click("start_demo");
  user.settle();
  ASSERT_EQ(user.document.bone_count(), 3);
  EXPECT_FALSE(user.document.track(0).has_keys());
  user.press("X");
  EXPECT_TRUE(user.document.track(2).has_key(29));
}

#ifndef _WIN32  // Only glibc tells how much of its heap is in use.
TEST_F(Trials, FiftySwitchesLeaveNothingBehind) {
  const test::Example other(1, 2, 220);
  Driver user({900, 600});
  const auto megabytes_after = [&](int switches) {
    for (int count = 0; count < switches; ++count) {
      user.drop(count % 2 == 0 ? other.cfg : example().cfg);
      user.settle();
    }
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
  };
  const double before = megabytes_after(6);
  ASSERT_EQ(user.document.bone_count(), 2);
  const std::weak_ptr<const Volume> volume = user.document.trial().bones[0].volume;
  const qsizetype objects = user.window.findChildren<QObject*>().size();
  // One view's picture is 0.4 MB, so keeping one at each switch would add 20.
  EXPECT_LT(megabytes_after(50), before + 5);
  EXPECT_TRUE(volume.expired());
  EXPECT_EQ(user.window.findChildren<QObject*>().size(), objects);
}
#endif

}  // namespace
}  // namespace bonetrack::ui
