// The window with thirty bones.

#include <QLineEdit>
#include <QScrollBar>
#include <QTreeWidget>

#include "tests/ui/window/window_test.h"
#include "ui/driver/paw_trial.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

using testing::ElementsAre;

/// For pictures it moves more, which takes longer to make.
const fs::path& paw_project() {
  static const test::TemporaryFolder kFolder;
  static const fs::path kFile = write_paw_trial(
      kFolder.path(),
      {.frames = 400, .filmed_frames = qEnvironmentVariableIsSet("BONETRACK_SHOTS") ? 60 : 3, .size = 512});
  return kFile;
}

class ManyBones : public WindowTest {
 protected:
  ManyBones() { user.open(paw_project()); }

  [[nodiscard]] QColor strip_colour(int bone, int frame, double share_down = 0.25) const {
    user.settle();
    const QRectF strip = editor.strip_of(bone, frame);
    return editor.grab().toImage().pixelColor(qRound(strip.center().x()),
                                              qRound(strip.top() + share_down * strip.height()));
  }

  const QSize size = qEnvironmentVariableIsSet("BONETRACK_LARGE") ? QSize(1920, 1080) : QSize(1366, 768);
  Driver user{size};
  Document& document = user.document;
  CurveEditor& editor = user.window.timeline().editor();
};

TEST_F(ManyBones, FitASmallScreenAndEachHasANamedStripWithinReach) {
  leave_picture(user, "paw-open");
  EXPECT_EQ(user.window.size(), size);
  EXPECT_TRUE(QRect(0, 0, 1366, 700).contains(QRect({}, user.window.minimumSizeHint())));
  const StripList& strips = editor.strips();
  EXPECT_EQ(strips.count(), 1 + 6 + kPawBones);
  for (int bone = 0; bone < kPawBones; ++bone) {
    user.wait_until("the timeline", [&] { return editor.is_settled(); });
    const StripList::Strip* strip = strips.strip_at(strips.top_of(strips.index_of(bone)));
    ASSERT_NE(strip, nullptr) << "the current bone is scrolled into sight";
    EXPECT_EQ(strip->row.name, document.source(bone).name);
    EXPECT_TRUE(strip->is_selected);
    user.press("B");
  }
  user.settle();
  EXPECT_THAT(strips.strip_at(0)->marks, testing::Contains(PoseMark::kSuspect).Times(5 * 5)) << "All bones";
  Driver::turn_wheel(editor, {60, 50}, -2);
  EXPECT_GE(static_cast<QScrollBar*>(user.find("strips_scroll"))->value(), 6);
  const int height = strips.height();
  user.press("V");
  EXPECT_GT(strips.height(), height + 5 * StripList::kRowHeight);
  user.settle();
  leave_picture(user, "paw-strips");
}

TEST_F(ManyBones, AClickOnTheRowOfAllGoesToTheSuspectBoneAndAcceptingMarksIt) {
  Driver::click_at(editor, {editor.strip_of(0, 12).center().x(), 27});
  EXPECT_EQ(document.source(document.bone()).name, "metacarpal_3");
  EXPECT_EQ(document.frame(), 12);
  EXPECT_EQ(strip_colour(document.bone(), 11), theme().bad);
  user.press("G");
  user.settle();
  leave_picture(user, "paw-review");
  for (const int bone : document.selected_bones())
    EXPECT_LT(editor.strips().top_of(editor.strips().index_of(bone)), editor.strips().height());
  user.press("I");
  user.press("Z");
  user.settle();
  leave_picture(user, "paw-suspect");
  const int suspects = suspect_count(document);
  user.press("Shift+A");
  EXPECT_EQ(suspect_count(document), suspects - 4 * 5);
  EXPECT_EQ(strip_colour(document.bone(), 11), theme().accepted);
  EXPECT_EQ(strip_colour(document.bone(), 11, 0.5), Qt::white);
  EXPECT_TRUE(user.text_of("quality").startsWith("Accepted"));
  leave_picture(user, "paw-accepted");
  user.press("J");
  EXPECT_EQ(document.frame(), 166);
  EXPECT_TRUE(document.is_shown(document.bone() + 1)) << "the next group is shown in place of the last";
  EXPECT_FALSE(document.is_shown(14));
}

TEST_F(ManyBones, AreGroupedInTheListAndSwitchedTogether) {
  user.choose("bones", "metacarpal_1");
  user.choose("bones", "middle_phalanx_1", 0, Qt::ShiftModifier);
  user.choose("bones", "proximal_phalanx_1", 0, Qt::ControlModifier);
  EXPECT_THAT(document.selected_bones(), ElementsAre(2, 4));
  user.press("Ctrl+G");
  user.find("text_dialog")->findChild<QLineEdit*>()->setText("<i>R&D</i>");
  user.click("accept");
  user.choose("bones", "digit 2");
  EXPECT_THAT(document.selected_bones(), ElementsAre(8, 9, 10, 11));
  user.choose("bones", "metacarpal_2", 0, Qt::ControlModifier);
  EXPECT_THAT(document.selected_bones(), ElementsAre(9, 10, 11));
  user.choose("bones", "middle_phalanx_2", 3);
  for (const int bone : {8, 9, 10, 11}) EXPECT_EQ(document.source(bone).tracked, bone == 8);
  user.choose("bones", "<i>R&D</i>", 1);
  for (const int bone : {2, 3, 4}) EXPECT_EQ(document.source(bone).shown, bone == 3);

  user.choose("bones", "carpals");
  user.settle();
  const int rows = editor.strips().count();
  user.press("Left");
  user.settle();
  EXPECT_EQ(editor.strips().count(), rows - 10) << "the timeline folds with the list";
  leave_picture(user, "paw-groups");
  user.press("Down");
  user.press("Down");
  EXPECT_THAT(document.selected_bones(), ElementsAre(2));
  user.press("Ctrl+Shift+G");
  EXPECT_EQ(document.source(2).group, "");
  EXPECT_EQ(document.source(4).group, "<i>R&D</i>");
}

TEST_F(ManyBones, OneDragPlacesTheSkeletonAndOneMovesItInATrack) {
  const auto offset_of_last = [&] { return inverse(document.pose(0, 0)) * document.pose(kPawBones - 1, 0); };
  const auto drag_and_expect_rigid = [&] {
    const Pose offset = offset_of_last();
    const Pose last = document.pose(kPawBones - 1, 0);
    const QPointF from = user.place_of(0, user.pivot());
    Driver::drag(user.view(0), from, from + QPointF(30, 20));
    EXPECT_GT(pose_error(document.pose(kPawBones - 1, 0), last, {}).mm, 10);
    EXPECT_TRUE(pose_error(offset_of_last(), offset, {}).within(1e-6, 1e-4));
    user.settle();
  };
  user.press("Ctrl+T");
  user.settle();
  leave_picture(user, "paw-start");
  EXPECT_TRUE(pose_error(offset_of_last(), {}, {}).within(1e-6, 1e-4))
      << "the bones share their CT's coordinates";
  drag_and_expect_rigid();
  user.press("X");
  user.press("Shift+G");
  drag_and_expect_rigid();
  leave_picture(user, "paw-moved");
  EXPECT_EQ(document.undo_label(), "Move Bones");
  user.press("Esc");
  EXPECT_THAT(document.selected_bones(), ElementsAre(0));
  user.press("G");
  user.press("T");
  user.click("tick_selected");
  const QAbstractItemModel& ticks = *static_cast<QAbstractItemView*>(user.find("track_bones"))->model();
  for (int bone = 0; bone < kPawBones; ++bone)
    EXPECT_EQ(ticks.index(bone, 0).data(Qt::CheckStateRole).toBool(),
              document.source(bone).group == "carpals");
  user.choose("method", "Particle swarm");
  user.settle();
  leave_picture(user, "paw-track-dialog");
  EXPECT_LT(user.find("track_dialog")->height(), 700);
}

TEST_F(OpenWindow, EveryRowDrawsItsBoxesOnce) {
  auto* list = static_cast<QTreeWidget*>(user.find("bones"));
  // Of the Lock box, whose outline is the only light thing in its cell.
  const auto outline_of = [&](int bone) {
    const QImage cell = list->viewport()->grab(list->visualRect(list->model()->index(bone, 2))).toImage();
    QRect outline;
    int brightest = 0;
    for (int y = 0; y < cell.height(); ++y) {
      for (int x = 0; x < cell.width(); ++x) {
        if (qGray(cell.pixel(x, y)) > 120) outline |= QRect(x, y, 1, 1);
        brightest = std::max(brightest, qGray(cell.pixel(x, y)));
      }
    }
    return std::pair(outline, brightest);
  };
  EXPECT_EQ(outline_of(0).first.width(), 15);
  EXPECT_EQ(outline_of(1).first, outline_of(0).first);
  EXPECT_EQ(outline_of(1).second, outline_of(0).second);
}

TEST_F(OpenWindow, TheTimelineReadsAsThePanelDoesAndItsAxesTellTheValues) {
  document.edit("Turn", kPoses, [&](Content& content) {
    for (int frame = 0; frame < 6; ++frame)
      content.own_track(0).put(frame, pose_from_six({3.0 * frame, 0, 0, -176.04 - frame, 10, 0}));
  });
  user.press("End");
  user.settle();
  const CurveEditor& editor = user.window.timeline().editor();
  EXPECT_EQ(user.text_of("pose_Yaw"), "178.96°");
  EXPECT_EQ(editor.reading_of(3), "178.96°");
  for (const int curve : {0, 3}) {
    const auto ticks = editor.ticks_of(curve);
    ASSERT_GE(ticks.size(), 3);
    const double step = std::remainder(ticks[1].second.toDouble() - ticks[0].second.toDouble(), 360);
    const double read = ticks[0].second.toDouble() + step * (editor.place_of(curve, 5).y() - ticks[0].first) /
                                                         (ticks[1].first - ticks[0].first);
    EXPECT_NEAR(std::remainder(read - editor.plotted()[curve][5], 360), 0, 1e-6);
    for (const auto& [y, text] : ticks) EXPECT_LE(std::abs(text.toDouble()), 180);
  }
  leave_picture(user, "yaw");
}

TEST_F(OpenWindow, AJointIsMeasuredInABonesStoredAxes) {
  const auto first_values = [&] {
    std::vector<double> values;
    for (const std::vector<double>& curve : plotted(user, 6)) values.push_back(curve.at(0));
    return values;
  };
  // These axes coincide with the first bone's in frame 0.
  document.edit("Axes", kSetup, [&](Content& content) {
    content.project.bones[0].coordinate_system = Pose{};
    content.project.bones[1].coordinate_system = inverse(document.pose(1, 0)) * document.pose(0, 0);
  });
  user.press("Ctrl+J");
  EXPECT_THAT(first_values(), testing::Each(testing::DoubleNear(0, 1e-4)));
  user.choose("distal_axes", "The bone's own");
  EXPECT_THAT(first_values(), testing::Contains(testing::Not(testing::DoubleNear(0, 10))));

  user.choose("distal_axes", "Axes of inertia");
  const std::vector<double> by_inertia = first_values();
  user.click("store_axes");
  EXPECT_EQ(user.find("distal_axes")->property("currentText"), "Stored axes");
  leave_picture(user, "stored-axes");
  user.click("cancel");
  user.press("Ctrl+J");
  EXPECT_EQ(first_values(), by_inertia);
  EXPECT_EQ(document.source(0).coordinate_system, Pose{});
  EXPECT_EQ(document.undo_label(), "Store Axes");
}

}  // namespace
}  // namespace bonetrack::ui
