// From poses to a figure in the window: axes, contact, ligaments, a C3D, events and ensembles.

#include "libtracker/io/meshes/stl.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/scene/named_anatomy.h"
#include "tests/support/meshes.h"
#include "tests/support/program.h"
#include "tests/ui/window/window_test.h"
#include "ui/widgets/bone_view.h"
#include "ui/widgets/qt_values.h"

namespace bonetrack::ui {
namespace {

BoneView& settled_bone_view(const Driver& user) {
  auto& view = *static_cast<BoneView*>(user.find("bone_view"));
  user.wait_until("the bones", [&] { return view.is_settled() && !view.marks().surfaces.empty(); });
  return view;
}

/// Turns the view to face a point of the first bone that it shows, and clicks that point.
void click_on_bone(const Driver& user, const Vec3& point, const Vec3& from, Qt::KeyboardModifiers keys = {}) {
  settled_bone_view(user).look_at(point, from, 200);
  BoneView& view = settled_bone_view(user);
  Driver::click_at(view, QRectF(view.rect()).center(), keys);
}

void store_as(const Driver& user, const QString& button, const QString& name) {
  user.click(button);
  user.type("text", name);
  user.click("accept");
}

void save_figure(const Driver& user, const fs::path& file) {
  user.click("save_figure");
  user.click("accept");
  user.give_path(file);
  user.wait_until("the figure", [&] { return fs::exists(file); });
}

/// Two blocks with no cameras. The upper one slides over the lower, 2 mm above it, and back every 20 frames.
class BlocksInTheWindow : public WindowTest {
 protected:
  BlocksInTheWindow() {
    Tracks tracks(2);
    for (int frame = 0; frame < 65; ++frame) {
      tracks[0].emplace_back(Pose{.translation = {slide_at(frame), 0, 22}});
      tracks[1].emplace_back(Pose{});
    }
    write_tracks(home / "slide.tra", tracks);
    std::vector<test::Word> command{"new", "--poses", home / "slide.tra", "--frame-rate", "100", "-o", file};
    for (const char* name : {"upper.stl", "lower.stl"}) {
      write_file(home / name, format_stl(test::box_mesh({-10, -10, -10}, {10, 10, 10})));
      command.insert(command.end(), {"--bone", home / name});
    }
    EXPECT_EQ(test::run_bonetrack(command).exit_code, 0);
    user.open(file);
  }

  static double slide_at(int frame) { return 8 * std::sin(radians(18 * (frame - 2.5))); }

  fs::path file = home / "blocks.bonetrack";
  Driver user;
};

TEST_F(BlocksInTheWindow, TheContactMapPlaysInThe3dViewAndIsSavedAsTheCommandSavesIt) {
  user.press("Ctrl+Shift+C");
  EXPECT_THAT(plotted(user, 5).front(), testing::Each(testing::DoubleNear(2, 1e-5)));
  const QImage first = settled_bone_view(user).grab().toImage();
  user.document.set_frame(7);
  EXPECT_GT(share_changed(first, settled_bone_view(user).grab().toImage()), 0.01);
  leave_picture(user, "contact");
  save_figure(user, home / "ours.svg");
  user.click("save_maps");
  user.give_path(home / "maps.pvd");
  user.wait_until("the maps", [&] { return fs::exists(home / "maps.pvd"); });
  user.click("cancel");
  ASSERT_EQ(test::run_bonetrack({"contact", file, "-o", home / "theirs.svg"}).exit_code, 0);
  EXPECT_TRUE(read_text(home / "ours.svg").content == read_text(home / "theirs.svg").content);

  const auto& scene = *static_cast<SceneCanvas*>(user.find("scene"));
  user.wait_until("the map", [&] { return scene.is_settled() && scene.marks().map; });
  leave_picture(user, "no_cameras");
  user.press("8");
  user.wait_until("no map", [&] { return !scene.marks().map; });
}

TEST_F(BlocksInTheWindow, ALigamentIsClickedAndItsEventsGiveAnEnsemble) {
  user.press("Ctrl+L");
  user.choose("shown_bones", "upper");
  click_on_bone(user, {0, -10, 0}, {0, -1, 0});
  user.choose("shown_bones", "lower");
  click_on_bone(user, {0, -10, 0}, {0, -1, 0});
  EXPECT_NEAR(plotted(user, 2).front()[7], std::hypot(22, slide_at(7)), 0.2);
  store_as(user, "store_ligament", "collateral");
  user.choose("shown_bones", "All");
  plotted(user, 2);
  settled_bone_view(user);
  leave_picture(user, "ligaments");
  user.click("cancel");

  user.press("Ctrl+Shift+E");
  user.choose("signal", "upper.x");
  user.type("threshold", "0");
  plotted(user, 2);
  user.click("detect");
  EXPECT_THAT(user.document.events().at("foot strike"),
              testing::Pointwise(testing::DoubleNear(0.05), {2.5, 22.5, 42.5, 62.5}));
  plotted(user, 2);
  leave_picture(user, "events");
  user.click("cancel");

  user.press("Ctrl+B");
  plotted(user, 1);
  user.choose("start", "foot strike");
  const std::vector<double> mean = plotted(user, 1).front();
  EXPECT_NEAR(mean.at(25), std::hypot(22, slide_at(7)), 0.2);
  EXPECT_NEAR(mean.at(50), 22, 0.2);
  leave_picture(user, "ensemble");
  user.click("cancel");

  user.press("Ctrl+S");
  user.wait_until("the save", [&] { return !user.document.is_modified(); });
  EXPECT_THAT(test::run_bonetrack({"ensemble", file, "--start", "foot strike"}).out,
              HasSubstr("collateral.length"));
  user.press("Ctrl+Z");
  EXPECT_TRUE(user.document.events().empty());
  user.press("Ctrl+Z");
  EXPECT_TRUE(ligaments_of(user.document.content().project.bones).empty());
}

TEST_F(WindowTest, AxesThatAreClickedOnTheRealKneeGiveItsFlexion) {
  SKIP_WITHOUT_REAL_DATA();
  const Driver user;
  user.open(test::real_data("knee-implant/knee.cfg"), test::real_data("knee-implant/reference.tra"));
  const auto begin = [&](const char* bone, const char* guide) {
    user.press("Ctrl+Shift+A");
    user.choose("bone", bone);
    user.choose("method", guide);
    user.choose("side", "Right");
  };
  begin("femur", "Knee: short femur");
  for (const double x : {-24, 24}) {
    user.choose("landmark_list", x < 0 ? "medial" : "lateral");
    for (const Vec3& from : {Vec3{0, -1, 0.2}, Vec3{0, -1, -0.5}, Vec3{0, -0.6, -1}})
      click_on_bone(user, {x, -8, -2}, from);
  }
  // It has no shaft, so the point up the limb is the middle of its three tips.
  user.choose("landmark_list", "proximal");
  for (const Vec3& tip : {Vec3{12, 35, 36}, Vec3{-30, -25, 14}, Vec3{24, -25, 14}})
    click_on_bone(user, tip, {0, 0, 1}, Qt::ControlModifier);
  user.wait_until("the axes", [&] { return user.text_of("summary").contains("radius"); });
  settled_bone_view(user).look_at({}, {1, -1, -0.3}, 220);
  settled_bone_view(user);
  leave_picture(user, "axes");
  user.click("accept");
  begin("tibia", "Knee: tibia");
  for (const double x : {-22, 22, 0}) click_on_bone(user, {x, 0, 0}, {0, 0, 1});
  click_on_bone(user, {0, 1, -44}, {0, 0, -1});
  user.click("accept");

  user.press("Ctrl+J");
  store_as(user, "store_joint", "knee");
  const std::vector<std::vector<double>> curves = plotted(user, 6);
  EXPECT_EQ(user.look_for("problem"), nullptr);
  leave_picture(user, "knee");
  // The makers' axes of both components run up the limb, so the bend is the angle between their z.
  std::vector<double> beyond_bend;
  for (int frame = 0; frame < user.document.frame_count(); ++frame) {
    const auto up = [&](int bone) { return user.document.pose(bone, frame).rotation.column(2); };
    beyond_bend.push_back(curves[0][frame] - degrees(std::acos(dot(up(0), up(1)))));
  }
  const auto [least, greatest] = std::ranges::minmax(beyond_bend);
  EXPECT_LT(greatest - least, 1);
  EXPECT_LT(std::abs(least), 10);
  EXPECT_GT(std::ranges::max(curves[0]) - std::ranges::min(curves[0]), 15);
  EXPECT_THAT(curves[1], testing::Each(testing::DoubleNear(0, 10)));
  RecordProperty("flexion", testing::PrintToString(std::vector{
                                std::ranges::min(curves[0]), std::ranges::max(curves[0]), least, greatest}));
  RecordProperty("adduction", testing::PrintToString(
                                  std::vector{std::ranges::min(curves[1]), std::ranges::max(curves[1])}));
}

TEST_F(WindowTest, TheRealRunningTrialShowsItsMarkersAndEvents) {
  SKIP_WITHOUT_REAL_DATA();
  const fs::path folder = test::real_data("lab-files");
  const fs::path file = home / "run.bonetrack";
  std::vector<test::Word> command{"new", "--frame-rate", "250", "--repeated-poses", "missing", "-o", file};
  for (const std::string bone : {"tib", "tal", "cal"})
    command.insert(command.end(), {"--bone", folder / ("SQ07_" + bone + ".iv"), "--poses",
                                   folder / ("SQ07_Run_03_" + bone + ".tra")});
  ASSERT_EQ(test::run_bonetrack(command).exit_code, 0);
  const Driver user;
  user.open(file);
  user.document.set_frame(80);
  user.drop(folder / "SQ07_run03.c3d");
  user.type("c3d_offset", "0.512");
  user.type("c3d_clock_ratio", "1.0101");
  user.type("c3d_transform", qt(folder / "SQ07_coreg.txt"));
  user.wait_until("the direction",
                  [&] { return user.text_of("problem").contains("from the trial to the C3D"); });
  leave_picture(user, "c3d");
  user.click("accept");
  const auto& scene = *static_cast<SceneCanvas*>(user.find("scene"));
  user.wait_until("the markers", [&] { return scene.is_settled() && !scene.marks().markers.empty(); });
  const Vec3 heel = user.document.pose(2, 80) * user.document.trial().bones[2].centre;
  EXPECT_GE(std::ranges::count_if(scene.marks().markers,
                                  [&](const Vec3& marker) { return norm(marker - heel) < 70; }),
            4);
  EXPECT_TRUE(user.document.events().contains("Trigger event"));
  leave_picture(user, "running");
  user.press("Ctrl+Shift+C");
  plotted(user, 5);
  settled_bone_view(user);
  leave_picture(user, "ankle_contact");
}

}  // namespace
}  // namespace bonetrack::ui
