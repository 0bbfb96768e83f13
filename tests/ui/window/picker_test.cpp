// Choosing bones from a label map, and the dialog that they go into.

#include <QListWidget>

#include "tests/ui/window/window_test.h"
#include "ui/widgets/dialog.h"

namespace bonetrack::ui {
namespace {

TEST_F(OpenWindow, OfAMapWithOrgansThePickedBonesAreAdded) {
  if (!BONETRACK_READS_SCANS) GTEST_SKIP() << "this build reads no medical volumes";
  std::vector<std::string> names{"spleen", "liver", "aorta", "<b>heart</b>"};
  for (const std::string side : {"left", "right"}) {
    for (int rib = 1; rib <= 12; ++rib) names.push_back("rib_" + side + "_" + std::to_string(rib));
  }
  while (names.size() < 89) names.push_back("muscle_" + std::to_string(names.size()));
  const std::string header =
      "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 89\nspace: left-posterior-superior\n"
      "space directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (0,0,0)\nencoding: raw\n";
  std::string fields;
  std::string voxels;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string key = "Segment" + std::to_string(index);
    fields +=
        key + "_Name:=" + names[index] + "\n" + key + "_LabelValue:=" + std::to_string(index + 1) + "\n";
    voxels += std::string(16, static_cast<char>(index + 1));
  }
  user.press("Ctrl+Shift+N");
  user.click("add_ct");
  user.give_path(home.write("ct.nrrd", header + "\n" + std::string(voxels.size(), '\x7f')));
  user.give_path(home.write("all.seg.nrrd", header + fields + "\n" + voxels));
  EXPECT_EQ(user.text_of("picked"), "24 of 89 ticked");
  leave_picture(user, "picker");

  user.click("pick_none");
  user.click("accept");
  EXPECT_THAT(user.notices(), HasSubstr("Tick at least one"));
  user.type("segment_filter", "RIGHT _1");
  user.click("pick_all");
  EXPECT_EQ(user.text_of("picked"), "4 of 89 ticked") << "ribs 1, 10, 11 and 12";
  user.type("segment_filter", "left");
  user.choose("segments", "rib_left_3");
  user.choose("segments", "rib_left_6", 0, Qt::ShiftModifier);
  auto* list = static_cast<QListWidget*>(user.find("segments"));
  Driver::click_at(*list->viewport(), QPoint(12, list->visualItemRect(list->currentItem()).center().y()));
  EXPECT_EQ(user.text_of("picked"), "8 of 89 ticked");
  user.choose("segments", "rib_left_5");
  user.choose("segments", "rib_left_6", 0, Qt::ControlModifier);
  user.press("Space");
  EXPECT_EQ(user.text_of("picked"), "6 of 89 ticked");
  user.click("accept");
  user.wait_until("a preview", [&] { return user.text_of("source_status").contains("4 × 4"); });
  leave_picture(user, "picked");
  user.click("accept");
  user.wait_until("the bones", [&] { return document.bone_count() > 2; });
  EXPECT_THAT(bone_names(document.project()),
              testing::ElementsAre("radius", "ulna", "rib_left_3", "rib_left_4", "rib_right_1",
                                   "rib_right_10", "rib_right_11", "rib_right_12"));
}

TEST_F(OpenWindow, ALongErrorSquashesNoField) {
  for (const auto& [keys, name] : {std::pair("Ctrl+Shift+N", "trial_dialog"), {"Ctrl+M", "smooth_dialog"}}) {
    user.press(keys);
    auto* dialog = static_cast<FormDialog*>(user.find(name));
    dialog->show_problem(QString("This message goes on for several lines. ").repeated(20));
    user.settle();
    leave_picture(user, name);
    for (const QWidget* field : dialog->findChildren<QLineEdit*>()) {
      if (!field->isVisible() || field->objectName().startsWith("qt_")) continue;
      EXPECT_GE(field->height(), field->sizeHint().height()) << field->objectName().toStdString();
    }
    const QWidget* problem = user.find("problem");
    EXPECT_GE(problem->height(), problem->heightForWidth(problem->width()));
    EXPECT_LT(user.find("frame_rate")->geometry().bottom(), problem->y());
    EXPECT_LE(dialog->height(), 730) << "it must fit a screen of 1366 x 768";
    user.click("cancel");
  }
}

TEST_F(OpenWindow, NextSuspectAsksToGoOnBeforeItGoesRound) {
  document.edit("Flag", kPoses,
                [](Content& content) { content.own_track(1).set_quality(2, {.flag = "poor fit"}); });
  int calls = 0;
  bool is_handled = true;
  user.desktop.session.on_no_suspect_ahead = [&] { return ++calls > 0 && is_handled; };
  user.press("N");
  EXPECT_EQ(calls, 0);
  user.press("End");
  user.press("N");
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(document.frame(), 5);
  is_handled = false;
  user.press("N");
  EXPECT_EQ(document.frame(), 2);
  document.close();
  user.press("N");
  EXPECT_EQ(calls, 3) << "also with no trial open";
}

TEST_F(OpenWindow, ACameraGoesByItsVideosName) {
  EXPECT_EQ(user.view(0).accessibleName(), "cam1 (camera 0)");
  EXPECT_EQ(user.view(1).accessibleName(), "cam2 (camera 1)");
}

}  // namespace
}  // namespace bonetrack::ui
