// What the dialogs ask and show about a bone's files and their coordinates.

#include "libtracker/io/meshes/stl.h"
#include "libtracker/io/project/project_file.h"
#include "tests/support/meshes.h"
#include "tests/ui/window/dicom_files.h"
#include "tests/ui/window/window_test.h"
#include "ui/widgets/dialogs.h"

namespace bonetrack::ui {
namespace {

Scan even_scan(double slice_mm, int slices) {
  return {.size = {4, 4, slices},
          .values = std::vector<std::uint16_t>(16UL * slices, 257),
          .patient_from_voxel = {diagonal({1, 1, slice_mm})}};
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

  test::write_dicom(home, "ct", "thin", even_scan(1, 4));
  test::write_dicom(home, "ct", "thick", even_scan(5, 4));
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
