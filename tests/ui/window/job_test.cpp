// A whole job, as a user does it. With BONETRACK_SHOTS naming a folder, each step leaves a picture there.

#include <QApplication>
#include <QDir>
#include <QMenu>
#include <QScopeGuard>
#include <QToolButton>

#include "gpu/backends.h"
#include "tests/ui/window/window_test.h"
#include "ui/widgets/curve_editor.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/timeline.h"

namespace bonetrack::ui {
namespace {

struct JobPlan {
  const char* name = "";
  fs::path cfg{};
  fs::path truth{};
  fs::path start{};  ///< Poses to import; empty lets the tracker search.
  PoseError limits{1, 2};
  std::set<int> frames_to_spoil{};  ///< Of the first bone.
};

class WholeJob : public WindowTest {
 protected:
  void carry_out(const JobPlan& plan) {
    plan_ = plan;
    truth_ = read_tracks(plan.truth);
    shoot("start");
    for (const auto step :
         {&WholeJob::make_trial, &WholeJob::drag_a_handle, &WholeJob::track,
          &WholeJob::spoil_and_find_the_suspect, &WholeJob::correct_and_undo, &WholeJob::look_in_other_ways,
          &WholeJob::switch_back_end, &WholeJob::save_and_reopen, &WholeJob::export_and_analyse}) {
      if (!HasFatalFailure()) (this->*step)();
    }
  }

  /// The first frame of a track, as a file.
  fs::path first_poses(const fs::path& file) {
    Tracks tracks = read_tracks(file);
    for (Track& track : tracks) std::fill(track.begin() + 1, track.end(), std::nullopt);
    write_tracks(home / "start.tra", tracks);
    return home / "start.tra";
  }

 private:
  void shoot(const char* step) const {
    const QString folder = qEnvironmentVariable("BONETRACK_SHOTS");
    if (folder.isEmpty()) return;
    if (!user_.desktop.session.is_busy()) user_.settle();
    EXPECT_TRUE(user_.screenshot().save(QString("%1/%2-%3.png").arg(folder, plan_.name, step)));
  }

  /// For the guide, whose pictures must show no path of the machine that made them.
  void shoot_for_guide(const char* step) const {
    while (user_.window.notices().texts().join(' ').contains(QDir::tempPath())) {
      const auto buttons = user_.window.findChildren<QToolButton*>("close_notice");
      const auto shown = std::ranges::find_if(buttons, &QWidget::isVisible);
      ASSERT_NE(shown, buttons.end());
      (*shown)->click();
    }
    for (const QWidget* widget : QApplication::allWidgets()) {
      const QString text = widget->isVisible() ? widget->property("text").toString() : QString();
      EXPECT_FALSE(text.contains(QDir::tempPath())) << step << " shows " << text.toStdString();
    }
    shoot(step);
  }

  void expect_right(const char* when) const {
    for (int frame = 0; frame < document_.frame_count(); ++frame) {
      const PoseError error = error_of(document_, truth_, 0, frame);
      EXPECT_TRUE(document_.track(0).has_key(frame) && error.within(plan_.limits.mm, plan_.limits.degrees))
          << when << ", frame " << frame << " is off by " << error.mm << " mm and " << error.degrees;
    }
  }

  void make_trial() {
    const Project wanted = read_project(fs::absolute(plan_.cfg), {});
    // The bones' paths are typed from the trial's folder.
    const auto go_back = qScopeGuard([before = QDir::currentPath()] { QDir::setCurrent(before); });
    QDir::setCurrent(qt(plan_.cfg.parent_path()));
    user_.click("start_new");
    user_.wait_until("a status", [&] { return user_.text_of("source_status").contains("Choose"); });
    user_.click("accept");
    EXPECT_THAT(user_.notices(), HasSubstr("Camera 0 is not ready"));
    for (int camera = 0; camera < 2; ++camera) {
      user_.choose("sources", QString("Camera %1").arg(camera));
      user_.type("calibration", qt(wanted.cameras[camera].calibration));
      user_.type("video", qt(wanted.cameras[camera].video));
      user_.wait_until("a preview", [&] { return user_.text_of("source_status").contains("pixels"); });
    }
    shoot("new-camera");
    user_.choose("sources", "Bone");
    for (const BoneSource& bone : wanted.bones) {
      if (bone != wanted.bones.front()) user_.click("add_bone");
      user_.type("bone", qt(fs::relative(bone.file)));
      for (int axis = 0; bone.voxel_size && axis < 3; ++axis)
        user_.type(QString("voxel%1").arg(axis), QString::number((*bone.voxel_size)[axis]));
      user_.wait_until("a preview", [&] { return user_.text_of("source_status").contains(" mm"); });
    }
    EXPECT_EQ(user_.notices(), "");
    shoot_for_guide("new-bone");
    user_.click("accept");
    user_.wait_until("the trial", [&] { return document_.has_media(); });
    user_.settle();
    ASSERT_EQ(document_.bone_count(), std::ssize(wanted.bones));
    shoot("empty");
  }

  void drag_a_handle() {
    const QPointF from = user_.place_of(0, user_.pivot());
    const QPointF to = from + QPointF(30, 40);
    Driver::drag(user_.view(0), from, to);
    EXPECT_LT(QLineF(user_.place_of(0, user_.pivot()), to).length(), 1.5);
    user_.press("Ctrl+Z");
    ASSERT_FALSE(document_.track(0).has_keys());
  }

  void track() {
    if (!plan_.start.empty()) {
      user_.press("Ctrl+I");
      user_.give_path(plan_.start);
      user_.wait_until("a preview", [&] { return user_.text_of("preview").contains("from frame 0"); });
      shoot("import");
      user_.click("accept");
    }
    user_.press("T");
    user_.choose("method", "Particle swarm");
    shoot("track-dialog");
    user_.click("cancel");
    user_.press("F5");
    ASSERT_TRUE(document_.is_tracking());
    user_.wait_until("poses", [&] {
      return 2 * document_.frame() >= document_.frame_count() || !document_.is_tracking();
    });
    shoot("tracking");
    user_.settle();
    expect_right("after tracking");
    for (const int frame : plan_.frames_to_spoil) EXPECT_FALSE(document_.track(0).is_suspect(frame)) << frame;
    shoot_for_guide("tracked");
  }

  void spoil_and_find_the_suspect() {
    for (const int frame : plan_.frames_to_spoil) {
      Driver::click_at(editor_, editor_.strip_of(0, frame).center());
      ASSERT_EQ(document_.frame(), frame);
      user_.drag_pivot_to(user_.pivot() + Vec3{8, 8, 8});
    }
    user_.press("Shift+F5");
    user_.settle();
    user_.press("Home");
    const int spoilt = *plan_.frames_to_spoil.begin();
    for (int presses = suspect_count(document_); presses > 0; --presses) {
      if (document_.bone() != 0 || document_.frame() != spoilt) user_.press("N");
    }
    ASSERT_EQ(document_.frame(), spoilt);
    ASSERT_THAT(user_.text_of("quality").toStdString(), HasSubstr("Suspect"));
    user_.press("Z");
    shoot_for_guide("suspect");
  }

  void correct_and_undo() {
    user_.drag_pivot_to(*truth_[0][document_.frame()] * document_.pivot(0).translation);
    const Tracks by_hand = document_.tracks();
    user_.press("C");
    user_.settle();
    expect_right("after the correction");
    for (const int frame : plan_.frames_to_spoil) EXPECT_FALSE(document_.track(0).is_suspect(frame)) << frame;
    const Tracks corrected = document_.tracks();
    user_.press("Ctrl+Z");
    EXPECT_EQ(document_.tracks(), by_hand);
    user_.press("Ctrl+Shift+Z");
    EXPECT_EQ(document_.tracks(), corrected);
    user_.press("E");
    shoot("corrected");
    user_.press("W");
  }

  void look_in_other_ways() {
    user_.press("3");
    shoot("difference");
    user_.press("Ctrl+2");
    for (const char* adder : {"add_Radiograph", "add_DRR"})
      static_cast<QToolButton*>(user_.find(adder))->menu()->actions().front()->trigger();
    user_.click("share_filters");
    EXPECT_EQ(document_.view().mode, ViewMode::kComposite);
    EXPECT_EQ(document_.trial().views[1].filters.drr_filters.size(), 1);
    shoot_for_guide("composite");
    user_.press("Ctrl+1");
    user_.press("1");
  }

  void switch_back_end() {
    user_.settle();
    const QImage before = user_.view(1).grab().toImage();
    const int revision = document_.revision();
    const bool has_opencl = !gpu::survey(gpu::Backend::kOpenCl).devices.empty();
    const QString other = has_opencl && user_.text_of("device").startsWith("CPU") ? "OpenCL" : "CPU";
    user_.press("Ctrl+,");
    user_.choose("devices", "CPU");
    user_.click("time");
    user_.wait_until("a timing", [&] { return user_.text_of("timing").contains("per second"); });
    shoot("settings");
    user_.choose("devices", other);
    user_.choose("theme", "Light");
    user_.click("accept");
    user_.wait_until("the other device", [&] { return user_.text_of("device").startsWith(other); });
    user_.settle();
    EXPECT_LT(share_changed(before, user_.view(1).grab().toImage()), 0.001);
    EXPECT_EQ(document_.revision(), revision);
    EXPECT_GT(user_.screenshot().pixelColor(1000, 10).lightness(), 200);
    shoot("light");
  }

  void save_and_reopen() {
    const Tracks tracks = document_.tracks();
    const int frame = document_.frame();
    const double zoom = document_.view().cameras[1].zoom;
    user_.press("Ctrl+3");
    user_.press("Ctrl+W");
    user_.click("Save");
    user_.give_path(home / "work.bonetrack");
    user_.wait_until("the start page", [&] { return !document_.is_open(); });
    user_.click("recent");
    user_.settle();
    ASSERT_TRUE(document_.has_media());
    EXPECT_EQ(document_.frame(), frame);
    EXPECT_EQ(document_.view().cameras[1].zoom, zoom);
    EXPECT_EQ(user_.look_for("scene"), nullptr);
    EXPECT_TRUE(error_of(document_, tracks, 0, frame).within(1e-6, 1e-4));
    user_.press("Ctrl+3");
  }

  void export_and_analyse() {
    user_.press("Ctrl+E");
    user_.choose("layout", "Matrices by columns");
    shoot("export");
    user_.click("accept");
    user_.give_path(home / "out.tra");
    user_.wait_until("the file", [&] { return fs::exists(home / "out.tra"); });
    const TrackFile exported = read_track_file(home / "out.tra");
    EXPECT_FALSE(exported.layout.by_rows);
    EXPECT_TRUE(error_of(document_, exported.tracks, 1, 1).within(1e-6, 1e-4));

    user_.press("Ctrl+J");
    plotted(user_, 6);
    shoot_for_guide("joints");
    user_.click("save_table");
    user_.give_path(home / "joint.csv");
    EXPECT_EQ(std::ranges::count(test::file_content(home / "joint.csv"), '\n'), 1 + document_.frame_count());
    user_.click("cancel");

    user_.press("Ctrl+M");
    user_.click("accept");
    EXPECT_THAT(user_.notices(), HasSubstr("frame rate"));
    user_.type("frame_rate", "100");
    user_.type("cutoff", "10");
    shoot("smooth");
    user_.click("accept");
    ASSERT_EQ(document_.content().project.tracks.size(), 2);
    user_.press("Ctrl+K");
    EXPECT_THAT(user_.text_of("summary").toStdString(), HasSubstr("within 1 mm"));
    shoot("compare");
  }

  JobPlan plan_;
  Tracks truth_;
  Driver user_{qEnvironmentVariableIsSet("BONETRACK_LARGE") ? QSize(1920, 1080) : QSize(1366, 768)};
  Document& document_ = user_.document;
  CurveEditor& editor_ = user_.window.timeline().editor();
};

TEST_F(WholeJob, OnASmallSyntheticTrial) {
  carry_out({"small", example().cfg, example().poses, first_poses(example().poses), {1, 2}, {2, 3}});
}

TEST_F(WholeJob, SlowlyOnASyntheticWristWithNoStart) {
  const test::Example wrist(3, 30, 880);
  carry_out({"synthetic", wrist.cfg, wrist.poses, {}, {1, 2}, {12, 13, 14}});
}

TEST_F(WholeJob, SlowlyOnTheRealWrist) {
  SKIP_WITHOUT_REAL_DATA();
  const fs::path folder = test::real_data("wrist");
  carry_out({"wrist", folder / "wrist.cfg", folder / "reference.tra", folder / "start.tra", {1, 2}, {1}});
}

TEST_F(WholeJob, SlowlyOnTheRealKnee) {
  SKIP_WITHOUT_REAL_DATA();
  const fs::path reference = test::real_data("knee-implant/reference.tra");
  // The reference itself is good to no more than these limits.
  carry_out({"knee",
             test::real_data("knee-implant/knee.cfg"),
             reference,
             first_poses(reference),
             {2, 3},
             {12, 13}});
}

}  // namespace
}  // namespace bonetrack::ui
