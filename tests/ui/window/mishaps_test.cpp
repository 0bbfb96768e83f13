// Kills, failing devices, missing files, small screens and displays without OpenGL.

#include <QApplication>
#include <QProcess>
#include <QScreen>
#include <QSettings>
#include <QStandardPaths>
#include <cstdlib>

#include "libtracker/io/project/project_file.h"
#include "tests/ui/faulty_device.h"
#include "tests/ui/window/victim.h"
#include "tests/ui/window/window_test.h"

namespace bonetrack::ui {

void work_until_killed(const fs::path& trial) {
  const Driver user;
  user.open(trial);
  user.press("End");
  Driver::turn_wheel(user.view(1), {100, 100}, 3);
  user.type("pose_X", "42");
  user.press("Ctrl+2");
  user.choose("filter_camera", "cam2");
  user.type("Cutoff", "0.25");
  user.wait_until("the autosave", [] {
    const fs::path folder = path_of(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation));
    return is_folder(folder) &&
           std::ranges::any_of(fs::recursive_directory_iterator(folder), [](const fs::path& file) {
             return is_project_name(file) && read_project(file, {}).cameras[1].filters != FilterSettings{};
           });
  });
  await_kill();
}

namespace {

using Mishaps = WindowTest;

TEST_F(Mishaps, WorkIsOfferedAfterAKill) {
  ASSERT_TRUE(run_and_kill_victim(home.path(), example().cfg));

  const Driver user;
  const Document& document = user.document;
  EXPECT_NE(user.look_for("recover"), nullptr);
  user.open(example().cfg);
  EXPECT_THAT(user.notices(), HasSubstr("Unsaved work"));
  user.click("accept_notice");
  user.settle();
  EXPECT_EQ(document.frame(), 5);
  EXPECT_NEAR(user.pivot().x, 42, 1e-6);
  EXPECT_EQ(document.trial().views[0].filters.ray_caster.cutoff, 0);
  EXPECT_EQ(document.trial().views[1].filters.ray_caster.cutoff, 0.25);
  EXPECT_EQ(document.view().mode, ViewMode::kComposite);
  EXPECT_GT(document.view().cameras[1].zoom, 1.5);
  EXPECT_NE(user.look_for("Cutoff"), nullptr) << "the filters' panel was in front";
  EXPECT_TRUE(document.is_modified());
  EXPECT_EQ(document.file(), example().cfg);
}

TEST_F(Mishaps, QuittingAsksAndWorkThatIsGivenUpIsNotOfferedAgain) {
  {
    const Driver user;
    user.open(example().cfg);
    user.press("S");
    user.press("Ctrl+Q");
    user.click("cancel");
    EXPECT_TRUE(user.document.is_modified());
    user.press("Ctrl+Q");
    user.click("Don't Save");
    EXPECT_FALSE(user.window.isVisible());
  }
  EXPECT_TRUE(Autosave::leftovers().empty());
}

TEST_F(Mishaps, TheWindowFitsOnTheScreenWithItsFrame) {
  const QRect laptop(0, 0, 1600, 900);
  for (const QRect& wanted : {QRect(0, -50, 1600, 1000), QRect(2000, 700, 1200, 800)}) {
    const QRect fitted = fitted_geometry(wanted, laptop);
    EXPECT_TRUE(laptop.contains(fitted.marginsAdded({4, 40, 4, 4})));
    EXPECT_GE(fitted.height(), 800);
  }
  EXPECT_EQ(fitted_geometry({100, 100, 800, 600}, laptop), QRect(100, 100, 800, 600));

  QWidget large;
  large.setGeometry(QApplication::primaryScreen()->availableGeometry());
  QSettings().setValue("geometry", large.saveGeometry());
  const Desktop desktop;
  EXPECT_TRUE(large.geometry().contains(desktop.window.geometry().marginsAdded({4, 40, 4, 4})));
  EXPECT_LT(desktop.window.minimumSizeHint().height(), 700);
}

TEST_F(Mishaps, AFailingDeviceIsNamedAndTheCpuTakesOver) {
  std::atomic<bool> broken = false;
  const Driver user({1366, 768}, {}, test::faulty_devices(broken));
  user.open(example().cfg, example().poses);
  user.press("F5");
  user.wait_until("a first pose", [&] { return user.document.pose(0, 1) != example().truth[0][1]; });
  broken = true;
  user.settle();
  EXPECT_THAT(user.notices(), HasSubstr("fell off the bus"));
  user.click("accept_notice");
  user.settle();
  EXPECT_EQ(user.notices(), "");
  EXPECT_THAT(user.text_of("hint").toStdString(), HasSubstr("Finished"));
  EXPECT_TRUE(error_of(user.document, example().truth, 0, 5).within());
}

TEST_F(Mishaps, MissingVideosAreAskedFor) {
  Project project = read_project(example().cfg, {});
  project.cameras[1].video = home / "gone/cam2";
  home.write("moved.bonetrack", format_project(project, home / "moved.bonetrack"));
  const Driver user;
  user.open(home / "moved.bonetrack");
  EXPECT_THAT(user.notices(), HasSubstr("cam2 is missing"));
  user.click("accept_notice");
  user.give_path(example().folder.path());
  user.settle();
  EXPECT_TRUE(user.document.has_media());
}

struct Ending {
  int code = 0;  ///< -1 after a crash.
  std::string message{};
};

Ending take_screenshot(const fs::path& trial, const fs::path& picture, const QStringList& environment = {}) {
  QProcess program;
  // Under Wine, Qt may wait on a pipe for ever.
  const fs::path log = picture.parent_path() / "errors.txt";
  program.setStandardInputFile(QProcess::nullDevice());
  program.setStandardOutputFile(QProcess::nullDevice());
  program.setStandardErrorFile(qt(log));
  program.setEnvironment(QProcess::systemEnvironment() + environment);
  program.start(QApplication::applicationDirPath() + "/bonetrack-gui",
                {qt(trial), "--poses", qt(example().poses), "--screenshot", qt(picture)});
  program.waitForFinished(-1);
  return {program.exitStatus() == QProcess::NormalExit ? program.exitCode() : -1, test::file_content(log)};
}

TEST_F(Mishaps, TheProgramSavesAScreenshotOrSaysWhyNot) {
  EXPECT_EQ(take_screenshot(example().cfg, home / "good.png").code, 0);
  EXPECT_EQ(QImage(qt(home / "good.png")).size(), QSize(1366, 768));
  EXPECT_EQ(take_screenshot(example().cfg, home / "dense.png", {"QT_SCALE_FACTOR=2"}).code, 0);
  EXPECT_EQ(QImage(qt(home / "dense.png")).size(), QSize(2732, 1536));
  const Ending absent = take_screenshot(home / "absent.cfg", home / "bad.png");
  EXPECT_EQ(absent.code, 2);
  EXPECT_THAT(absent.message, HasSubstr("absent.cfg"));
  EXPECT_FALSE(fs::exists(home / "bad.png"));
}

#ifndef _WIN32
TEST_F(Mishaps, WithoutOpenGlTheRemedyIsNamed) {
  for (const char* setting : {"QT_XCB_GL_INTEGRATION=none", "MESA_GL_VERSION_OVERRIDE=2.1", "DISPLAY="}) {
    const Ending ending = take_screenshot(example().cfg, home / "none.png", {setting});
    EXPECT_EQ(ending.code, 3) << setting;
    EXPECT_THAT(ending.message, HasSubstr("libgl1-mesa-dri")) << setting;
  }
}
#endif

}  // namespace
}  // namespace bonetrack::ui
