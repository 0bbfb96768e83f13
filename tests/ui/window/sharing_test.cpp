// The window beside the command line, on one project.

#include "tests/support/program.h"
#include "tests/ui/window/window_test.h"
#include "ui/model/key_edits.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

class SharedProject : public WindowTest {
 protected:
  SharedProject() { run({"new", "--from", example().cfg, "--poses", example().poses, "-o", file}); }

  static void run(const std::vector<test::Word>& arguments) {
    const test::Outcome outcome = test::run_bonetrack(arguments);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  }
  /// The command line gives the first bone a pose in frame 0.
  void import_outside(double x, const std::string& track) const {
    write_tracks(home / "outside.tra", {{Pose{.translation = {x, 0, 0}}}, {std::nullopt}});
    run({"convert", home / "outside.tra", "-o", file, "--save-as", track});
  }
  [[nodiscard]] double stored(const fs::path& project) const {
    return find_track(read_project(project, {}), "truth").bone(0).at(0).pose.value().translation.x;
  }

  fs::path file = home / "work.bonetrack";
};

TEST_F(SharedProject, ANewTrackIsMergedAndAConflictIsAskedAbout) {
  const Driver user;
  user.open(file);
  user.type("pose_X", "42");
  const double ours = user.document.pose(0, 0).translation.x;
  import_outside(7, "beads");
  user.wait_until("the merge", [&] { return user.document.content().project.tracks.size() == 2; });
  EXPECT_THAT(user.notices(), HasSubstr("merged"));

  import_outside(8, "truth");
  static_cast<void>(user.find("question"));
  leave_picture(user, "conflict");
  user.click("cancel");
  user.press("Ctrl+S");
  user.click("Keep Mine");
  user.wait_until("the save", [&] { return !user.document.is_modified(); });
  EXPECT_NEAR(stored(file), ours, 1e-6);
  EXPECT_EQ(read_project(file, {}).tracks.size(), 2);
}

TEST_F(SharedProject, WorkThatIsRecoveredAfterTheOriginalChangedIsAskedAbout) {
  {
    const Driver user;
    user.open(file);
    user.type("pose_X", "42");
  }
  import_outside(8, "truth");
  const Driver user;
  user.click("recover");
  static_cast<void>(user.find("question"));
  leave_picture(user, "recovered");
  user.click("Save a Copy…");
  user.give_path(home / "copy.bonetrack");
  user.wait_until("the copy", [&] { return !user.document.is_modified(); });
  EXPECT_EQ(stored(file), 8);
  EXPECT_NEAR(stored(home / "copy.bonetrack"), user.document.pose(0, 0).translation.x, 1e-6);
}

TEST_F(SharedProject, AnotherFrameOffsetTurnsThePosesUncheckedUntilItIsUndone) {
  const Driver user;
  user.open(file);
  user.press("Ctrl+Shift+N");
  user.type("frame_offset", "1");
  user.click("accept");
  user.wait_until("the warning", [&] { return user.notices().find("unchecked") != std::string::npos; });
  leave_picture(user, "edit-trial");
  user.click("accept");
  user.wait_until("the change", [&] { return user.document.frame_count() == 5; });
  user.settle();
  EXPECT_TRUE(error_of(user.document, {{example().truth[0][1]}}, 0, 0).within(1e-6, 1e-4));
  EXPECT_TRUE(user.document.track(1).at(2).quality.unchecked());
  CurveEditor& editor = user.window.timeline().editor();
  EXPECT_EQ(editor.grab().toImage().pixelColor(editor.strip_of(1, 2).center().toPoint()), theme().bad);
  user.press("Ctrl+Z");
  user.settle();
  EXPECT_EQ(user.document.frame_count(), 6);
  EXPECT_EQ(suspect_count(user.document), 0);
}

}  // namespace
}  // namespace bonetrack::ui
