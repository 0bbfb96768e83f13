// What the dialogs ask and show about a bone's files and their coordinates.

#include "libtracker/io/meshes/stl.h"
#include "libtracker/io/project/project_file.h"
#include "tests/support/meshes.h"
#include "tests/ui/window/window_test.h"
#include "ui/widgets/dialogs.h"

namespace bonetrack::ui {
namespace {

/// A slice of 4 x 4 pixels of 1 mm, as DICOM with implicit types.
std::string dicom_slice(const std::string& series, int z_mm) {
  std::string bytes;
  const auto word = [](std::size_t value) {
    return std::string{static_cast<char>(value), static_cast<char>(value >> 8U)};
  };
  const auto add = [&](int group, int element, std::string value) {
    if (value.size() % 2 == 1) value += ' ';
    bytes += word(group) + word(element) + word(value.size()) + word(0) + value;
  };
  add(0x08, 0x05, "ISO_IR 100");
  add(0x08, 0x60, "CT");
  add(0x08, 0x103E, series);
  add(0x20, 0x0E, "1." + std::to_string(10 + series.size()));
  add(0x20, 0x32, "0\\0\\" + std::to_string(z_mm));
  add(0x20, 0x37, R"(1\0\0\0\1\0)");
  add(0x28, 0x10, word(4));
  add(0x28, 0x11, word(4));
  add(0x28, 0x30, "1\\1");
  add(0x28, 0x100, word(16));
  add(0x7FE0, 0x10, std::string(32, '\1'));
  return std::string(128, '\0') + std::string("DICM\2\0\0\0UL\4\0\x1A\0\0\0\2\0\x10\0UI\x12\0", 24) +
         std::string("1.2.840.10008.1.2\0", 18) + bytes;
}

using BoneFiles = WindowTest;

TEST_F(BoneFiles, AUnitAndASeriesAreChosenAndShown) {
  const Driver user;
  const auto shows = [&](const char* text) {
    user.wait_until(text, [&] { return user.text_of("source_status").contains(text); });
  };
  user.click("start_new");
  user.choose("sources", "Bone");
  user.type("bone", qt(home.write("box.stl", format_stl(test::box_mesh({}, {1, 2, 3})))));
  shows("Unit: mm, assumed");
  user.choose("mesh_unit", "cm");
  shows("Unit: cm");
  if (BONETRACK_READS_SCANS == 0) return;

  for (int slice = 0; slice < 4; ++slice) {
    home.write("ct/thin" + std::to_string(slice), dicom_slice("thin", slice));
    home.write("ct/thick" + std::to_string(slice), dicom_slice("thick", 5 * slice));
  }
  user.type("bone", qt(home / "ct"));
  shows("several series");
  user.choose("series", "thick");
  shows("4 × 4 × 20 mm\nSeries: thick");
  if (const QString folder = qEnvironmentVariable("BONETRACK_SHOTS"); !folder.isEmpty()) {
    EXPECT_TRUE(user.screenshot().save(folder + "/series.png"));
  }
}

TEST_F(BoneFiles, TheOlderPlacementIsOfferedWhereItMatters) {
  if (BONETRACK_READS_SCANS == 0) GTEST_SKIP() << "this build reads no scans";
  Project project = read_project(example().cfg, {});
  const std::string header =
      "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 4 4 4\nspacings: 1 1 1\n"
      "axis mins: 10 20 30\nencoding: raw\n\n";
  project.bones[1] = {.name = "scanned", .file = home.write("a.nrrd", header + std::string(64, 'z'))};
  Driver user;
  user.open(example().cfg);
  show_trial_dialog(&user.window, user.desktop.session, project);
  const auto show = [&](const std::string& bone) {
    user.choose("sources", qt(bone));
    user.wait_until("a preview", [&] { return user.text_of("source_status").contains(" mm"); });
  };
  show(project.bones[0].name);
  EXPECT_EQ(user.look_for("legacy_placement"), nullptr);
  show("scanned");
  user.click("legacy_placement");
  leave_picture(user, "legacy");
  user.click("accept");
  user.wait_until("the bone", [&] { return user.document.source(1).name == "scanned"; });
  EXPECT_TRUE(user.document.source(1).legacy_placement);
  EXPECT_LT(norm(user.document.trial().bones[1].centre), 5);
}

TEST_F(OpenWindow, PosesGoIntoTheCtsCoordinatesAndComeBack) {
  const std::string start =
      "#Insight Transform File V1.0\nTransform: AffineTransform_double_3_3\nParameters: ";
  const fs::path crop = home.write("crop.tfm", start + "2 0 0 0 2 0 0 0 2 0 0 0\n");
  home.write("crop-DICOM2AUT.tfm", start + "1 0 0 0 -1 0 0 0 -1 10 20 30\n");
  const Tracks before = document.tracks();
  user.press("Ctrl+E");
  user.type("to_ct", qt(crop));
  user.wait_until("the refusal", [&] { return qt(user.notices()).contains("gives 1 bones for the 2"); });
  user.choose("which", qt(document.source(0).name));
  user.wait_until("a preview", [&] { return !user.text_of("preview").isEmpty(); });
  leave_picture(user, "export-to-ct");
  user.click("accept");
  user.give_path(home / "in_ct.tra");
  user.wait_until("the file", [&] { return fs::exists(home / "in_ct.tra"); });
  // With half a voxel of 0.5 mm.
  const Pose bone_from_ct{diagonal({1, -1, -1}), {-9.75, 19.75, 29.75}};
  EXPECT_TRUE(pose_error(*read_tracks(home / "in_ct.tra")[0][3], *before[0][3] * bone_from_ct, {})
                  .within(1e-6, 1e-4));

  user.drop(home / "in_ct.tra");
  user.type("from_ct", qt(crop));
  user.choose("target", "Into the current");
  user.wait_until("a preview", [&] { return user.text_of("preview").contains("from frame 0"); });
  leave_picture(user, "import-from-ct");
  user.click("accept");
  EXPECT_EQ(user.look_for("from_ct"), nullptr);
  EXPECT_TRUE(error_of(document, before, 0, 3).within(1e-6, 1e-4));
}

}  // namespace
}  // namespace bonetrack::ui
