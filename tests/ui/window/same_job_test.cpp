// One job through the dialogs and through the command line gives the same numbers, flags and warnings.

#include "libtracker/io/input/paths.h"
#include "libtracker/workflows/smooth.h"
#include "tests/support/program.h"
#include "tests/ui/window/window_test.h"
#include "ui/widgets/plot.h"

namespace bonetrack::ui {
namespace {

/// Projects keep about ten digits, and the window keeps all of them between the steps.
constexpr double kStoredPrecision = 1e-6;

void expect_same_records(const NamedTrack& ours, const NamedTrack& theirs) {
  ASSERT_EQ(ours.bone_count(), theirs.bone_count());
  ASSERT_TRUE(ours.has_keys());
  for (int bone = 0; bone < ours.bone_count(); ++bone) {
    for (int frame = 0; frame < std::max(ours.frame_count(), theirs.frame_count()); ++frame) {
      SCOPED_TRACE(testing::Message() << ours.name << ", bone " << bone << ", frame " << frame);
      const PoseRecord one = ours.bone(bone).at(frame);
      const PoseRecord other = theirs.bone(bone).at(frame);
      ASSERT_EQ(one.pose.has_value(), other.pose.has_value());
      EXPECT_TRUE(!one.pose || pose_error(*one.pose, *other.pose, {}).within(kStoredPrecision, 1e-4));
      EXPECT_EQ(one.quality.flag, other.quality.flag);
      EXPECT_TRUE(one.quality == other.quality);
      EXPECT_EQ(one.locked, other.locked);
      EXPECT_EQ(one.settings ? *one.settings : PoseSettings{},
                other.settings ? *other.settings : PoseSettings{});
    }
  }
}

void expect_same_table(const fs::path& ours, const fs::path& theirs) {
  const QStringList rows = qt(test::file_content(ours)).split('\n');
  const QStringList other_rows = qt(test::file_content(theirs)).split('\n');
  ASSERT_EQ(rows.size(), other_rows.size());
  EXPECT_EQ(rows[0].toStdString(), other_rows[0].toStdString());
  for (int line = 1; line < rows.size(); ++line) {
    const QStringList cells = rows[line].split(',');
    const QStringList other_cells = other_rows[line].split(',');
    ASSERT_EQ(cells.size(), other_cells.size());
    for (int cell = 0; cell < cells.size(); ++cell) {
      EXPECT_THAT(cells[cell].toDouble(),
                  testing::NanSensitiveDoubleNear(other_cells[cell].toDouble(), 2 * kStoredPrecision))
          << "line " << line << ", cell " << cell;
    }
  }
}

class SameJob : public WindowTest {
 protected:
  SameJob() {
    write_tracks(start, {{trial.truth[0][0]}, {trial.truth[1][0]}});
    write_tracks(beads, {{std::nullopt, trial.truth[0][1]}, {std::nullopt}});
    // A frame that cannot be read gives flags and a warning.
    for (const CameraSource& camera : sources.cameras) fs::resize_file(visible_files(camera.video).at(5), 40);
    user.desktop.session.choose_device({.backend = gpu::Backend::kCpu});
    user.desktop.session.on_notice = [this, show = user.desktop.session.on_notice](const Notice& notice) {
      if (notice.level >= Notice::Level::kWarning) note_in_window(qt(notice.text));
      show(notice);
    };
  }

  void note_in_window(const QString& lines) {
    for (const QString& line : lines.split('\n', Qt::SkipEmptyParts))
      window_warnings.insert(line.toStdString());
  }

  void run(const std::vector<test::Word>& arguments) {
    const test::Outcome outcome = test::run_bonetrack(arguments);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    for (const QString& line : qt(outcome.err).split('\n')) {
      if (line.startsWith("warning: ")) command_warnings.insert(as_sentence(line.mid(9).toStdString()));
    }
  }

  void work_on_the_command_line() {
    std::vector<test::Word> create{"new", "-o", project, "--frame-rate", "100"};
    for (const CameraSource& camera : sources.cameras)
      create.insert(create.end(), {"--calibration", camera.calibration, "--video", camera.video});
    for (const BoneSource& bone : sources.bones)
      create.insert(create.end(),
                    {"--bone", bone.file, "--voxel-size", voxel_size_of(bone).join(',').toStdString()});
    run(create);
    run({"convert", start, "-o", project, "--save-as", "Main"});
    run({"track", project, "-o", project, "--save-as", "Main", "--seed", "7", "--backend", "cpu"});
    run({"convert", beads, "-o", project, "--save-as", "Main"});
    run({"smooth", project, "-o", project, "--save-as", "Main 20 Hz", "--cutoff", "20", "--order", "3"});
    for (const fs::path& table : {csv, mot})
      run({"joints", project, "-o", table, "--angles", "grood-suntay", "--neutral", "2"});
    for (const fs::path& file : {project, csv, mot}) fs::rename(file, of_command_line(file));
  }

  void create_in_the_window() {
    user.click("start_new");
    for (int camera = 0; camera < 2; ++camera) {
      user.choose("sources", QString("Camera %1").arg(camera));
      user.type("calibration", qt(sources.cameras[camera].calibration));
      user.type("video", qt(sources.cameras[camera].video));
      user.wait_until("a preview", [&] { return user.text_of("source_status").contains("pixels"); });
    }
    user.choose("sources", "Bone");
    for (const BoneSource& bone : sources.bones) {
      if (bone != sources.bones.front()) user.click("add_bone");
      user.type("bone", qt(bone.file));
      for (int axis = 0; axis < 3; ++axis) user.type(QString("voxel%1").arg(axis), voxel_size_of(bone)[axis]);
      user.wait_until("a preview", [&] { return user.text_of("source_status").contains(" mm"); });
    }
    user.type("frame_rate", "100");
    user.click("accept");
    user.wait_until("the trial", [&] { return user.document.has_media(); });
  }

  void import_in_the_window(const fs::path& file) const {
    user.press("Ctrl+I");
    user.give_path(file);
    user.choose("target", "Into the current track");
    user.wait_until("a preview", [&] { return user.text_of("preview").contains("from frame"); });
    leave_picture(user, "import");
    user.click("accept");
  }

  void work_in_the_window() {
    create_in_the_window();
    import_in_the_window(start);
    user.press("T");
    user.type("seed", "7");
    leave_picture(user, "track");
    user.click("accept");
    user.settle();
    import_in_the_window(beads);
    user.press("Ctrl+M");
    user.type("cutoff", "20");
    user.type("order", "3");
    leave_picture(user, "smooth");
    user.click("accept");

    user.press("Ctrl+J");
    user.choose("angles", "Grood-Suntay");
    user.type("neutral", "2");
    plotted(user, 6);
    note_in_window(user.text_of("problem"));
    leave_picture(user, "joints");
    for (const fs::path& table : {csv, mot}) {
      user.click("save_table");
      user.give_path(table);
    }
    user.click("cancel");
    user.press("Ctrl+S");
    user.give_path(project);
    user.wait_until("the save", [&] { return !user.document.is_modified(); });
  }

  static QStringList voxel_size_of(const BoneSource& bone) {
    const Vec3 size = bone.voxel_size.value();
    return {QString::number(size.x), QString::number(size.y), QString::number(size.z)};
  }
  static fs::path of_command_line(const fs::path& file) {
    return file.parent_path() / ("command_" + file.filename().string());
  }

  test::Example trial{2, 8, 330};
  Project sources = read_project(trial.cfg, {});
  fs::path start = trial.folder / "start.tra";
  fs::path beads = trial.folder / "beads.tra";
  fs::path project = trial.folder / "work.bonetrack";
  fs::path csv = trial.folder / "joint.csv";
  fs::path mot = trial.folder / "joint.mot";
  std::set<std::string> window_warnings;
  std::set<std::string> command_warnings;
  Driver user;
};

TEST_F(SameJob, GivesTheSameNumbersFlagsAndWarnings) {
  work_on_the_command_line();
  ASSERT_FALSE(HasFailure());
  work_in_the_window();

  const Project ours = read_project(project, {});
  const Project theirs = read_project(of_command_line(project), {});
  EXPECT_EQ(ours.cameras, theirs.cameras);
  EXPECT_EQ(ours.bones, theirs.bones);
  EXPECT_EQ(ours.inputs, theirs.inputs);
  EXPECT_EQ(ours.frame_rate, theirs.frame_rate);
  ASSERT_EQ(ours.tracks.size(), 2);
  for (const NamedTrack& track : ours.tracks) {
    expect_same_records(track, find_track(theirs, track.name));
    EXPECT_TRUE(track.bone(0).is_suspect(5)) << track.name;
  }
  expect_same_table(csv, of_command_line(csv));
  EXPECT_EQ(window_warnings, command_warnings);
  EXPECT_THAT(window_warnings, testing::Contains(HasSubstr("cannot hold flags")));
}

using OptionsInDialogs = OpenWindow;

TEST_F(OptionsInDialogs, HaveTheWorkflowsDefaultTooltipAndRange) {
  SmoothSettings settings;
  const Option order = table_of(settings).option("--order");
  user.press("Ctrl+M");
  EXPECT_EQ(user.text_of("order"), qt(order.fallback));
  EXPECT_EQ(user.find("order")->toolTip(), plain_tip(qt(order.help)));
  user.type("frame_rate", "100");
  user.type("cutoff", "12,5");
  user.type("order", QString::number(order.greatest + 1));
  user.click("accept");
  EXPECT_THAT(user.notices(), HasSubstr("Order takes a whole number from 1 to"));
  user.type("order", QString::number(order.greatest));
  user.click("accept");
  EXPECT_EQ(document.track(0).at(2).settings->at("cutoff"), "12.5");
}

}  // namespace
}  // namespace bonetrack::ui
