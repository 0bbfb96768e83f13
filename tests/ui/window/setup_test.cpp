#include "libtracker/io/images/image_file.h"
#include "libtracker/scene/image_changes.h"
#include "tests/ui/window/window_test.h"

namespace bonetrack::ui {
namespace {

TEST_F(WindowTest, AFindingHasAButtonThatMendsTheTrialAndCanBeUndone) {
  const test::Example bright(1, 2, 330);
  const Trial trial = load_trial(bright.cfg, {});
  for (int frame = 0; frame < 2; ++frame)
    write_frame(bright.folder / "cam2" / ("00000" + std::to_string(frame) + ".tif"),
                changed(*trial.views[1].video->read(frame), {.invert = true}));
  const Driver user;
  user.open(bright.cfg, bright.poses);
  user.press("F5");
  user.settle();
  EXPECT_THAT(user.notices(), testing::HasSubstr("Bone is bright in camera 1"));
  leave_picture(user, "finding");
  const auto is_inverted = [&] { return user.document.content().project.cameras[1].invert == true; };
  EXPECT_FALSE(is_inverted());
  user.click("accept_notice");
  user.settle();
  EXPECT_TRUE(is_inverted());
  user.press("Ctrl+Z");
  EXPECT_FALSE(is_inverted());
}

}  // namespace
}  // namespace bonetrack::ui
