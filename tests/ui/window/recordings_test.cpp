// What the window shows of how videos and tracks were read.

#include <QPlainTextEdit>

#include "libtracker/io/tracks/track_file.h"
#include "tests/ui/window/window_test.h"
#include "ui/widgets/dialogs.h"

namespace bonetrack::ui {
namespace {

TEST_F(WindowTest, TheTrialDialogShowsAGapAndHowTheCamerasArePaired) {
  fs::copy(example().cfg.parent_path(), home / "trial", fs::copy_options::recursive);
  fs::remove(home / "trial/cam2/000002.tif");
  Driver user;
  user.open(home / "trial" / example().cfg.filename());
  EXPECT_THAT(user.notices(), testing::HasSubstr("image 2 is missing"));
  show_trial_dialog(&user.window, user.desktop.session, user.document.project());
  user.choose("sources", "cam2");
  user.wait_until("the gap", [&] { return user.text_of("source_status").contains("image 2 is missing"); });
  EXPECT_TRUE(user.text_of("source_status").contains("Order: by name, from 000000.tif to 000005.tif"));
  user.wait_until("the pairing", [&] { return user.text_of("paired").contains("camera 1 by image number"); });
  leave_picture(user, "pairing");
  user.choose("pairing", "By position");
  user.wait_until("five frames", [&] { return user.text_of("paired").startsWith("5 frames"); });
}

TEST_F(OpenWindow, ABoneGoesToJointTrackAndComesBackWithItsPaddingNamed) {
  user.press("Ctrl+E");
  user.choose("format", "JointTrack");
  user.click("accept");
  user.give_path(home / "bone.jts");
  user.wait_until("the file", [&] { return fs::exists(home / "bone.jts"); });
  const TrackFile written = read_track_file(home / "bone.jts");
  EXPECT_EQ(written.origin, TrackOrigin::kJointTrack);
  EXPECT_TRUE(
      error_of(document, {written.tracks[0], written.tracks[0]}, document.bone(), 3).within(1e-6, 1e-4));

  Track padded = written.tracks[0];
  padded[4] = padded[5] = padded[3];
  write_tracks(home / "padded.tra", {padded});
  user.drop(home / "padded.tra");
  const auto* preview = static_cast<QPlainTextEdit*>(user.find("preview"));
  user.wait_until("the warning", [&] { return qt(user.notices()).contains("only repeat a neighbour"); });
  leave_picture(user, "padded");
  user.choose("repeated_poses", "Read them as missing");
  user.wait_until("four poses", [&] { return preview->toPlainText().contains("a pose in 4 of"); });
}

}  // namespace
}  // namespace bonetrack::ui
