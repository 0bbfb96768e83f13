// The steps of a subject's job in the real window, from a folder of recordings to reviewed tracks.
#pragma once

#include <QTreeWidget>

#include "tests/ui/window/window_test.h"
#include "ui/widgets/subject_menu.h"

namespace bonetrack::ui {

/// In the order of the job. With BONETRACK_SHOTS naming a folder, some leave a picture there.
struct SubjectSteps {
  const Driver& user;
  QString shots = "subject";  ///< How the pictures' names begin.
  const OpenSubject& subject = user.window.subjects().subject();

  /// Drops the folder, names the subject, and goes on to the dialog of calibrations and bones.
  void pair_recordings(const fs::path& folder, int trials, const fs::path& subject_file) const {
    user.drop(folder);
    wait_for_pairing(trials);
    user.type("subject_file", qt(subject_file));
    shoot("pairing");
    user.click("accept");
  }

  /// `videos` are the cameras' titles in that dialog.
  void choose_calibrations(const std::vector<CameraSource>& cameras,
                           const QStringList& videos = {"cam1", "cam2"}) const {
    for (int camera = 0; camera < videos.size(); ++camera) {
      user.choose("sources", videos[camera]);
      user.type("calibration", qt(cameras.at(camera).calibration));
      user.wait_until("a preview", [&] { return user.text_of("source_status").contains("pixels"); });
    }
  }

  /// Each is a TIFF stack.
  void choose_bones(const std::vector<BoneSource>& bones) const {
    user.choose("sources", "Bone");
    for (const BoneSource& bone : bones) {
      if (bone != bones.front()) user.click("add_bone");
      user.type("bone", qt(bone.file));
      for (int axis = 0; axis < 3; ++axis)
        user.type(QString("voxel%1").arg(axis), QString::number((*bone.voxel_size)[axis]));
      user.wait_until("a preview", [&] { return user.text_of("source_status").contains(" mm"); });
    }
  }

  /// Ends that dialog.
  void create_subject() const {
    shoot("bones");
    user.click("accept");
    wait_for_open_trial();
    shoot("made");
  }

  void track_all_trials() const {
    user.click("panel_track_trials");
    wait_for_queue();
    user.wait_until("the open trial's poses", [&] { return user.document.track(0).has_keys(); });
    user.settle();
    shoot("tracked");
  }

  /// Presses N until no suspect pose is left in any trial, which leaves all saved. `mend` must correct or
  /// accept the current pose.
  void review_all_trials(const std::function<void()>& mend) const {
    const Document& document = user.document;
    const auto is_at_suspect = [&] { return document.track(document.bone()).is_suspect(document.frame()); };
    const auto is_over = [&] {
      return user.text_of("hint").startsWith("No suspect pose is left") && !document.is_modified();
    };
    do {
      if (is_at_suspect()) {
        shoot("review");
        mend();
        user.settle();
        ASSERT_FALSE(is_at_suspect()) << document.track(document.bone()).at(document.frame()).quality.flag;
      }
      user.press("N");
      user.wait_until("a suspect pose or the end", [&] { return is_at_suspect() || is_over(); });
      user.settle();
    } while (is_at_suspect());
    shoot("reviewed");
  }

  /// What the trial's project holds on the disk.
  [[nodiscard]] Project stored(const std::string& trial) const {
    return read_snapshot(find_trial(subject.subject(), trial).project, {})->project;
  }

  /// Each pose on the disk is within `limits` of the truth, and not suspect.
  void expect_saved(const std::string& trial, const Tracks& truth, const PoseError& limits = {1, 2}) const {
    const Project project = stored(trial);
    for (int bone = 0; bone < std::ssize(truth); ++bone) {
      for (int frame = 0; frame < std::ssize(truth[bone]); ++frame) {
        const PoseRecord record = find_track(project, result_track_of(project)).bone(bone).at(frame);
        ASSERT_TRUE(record.pose) << trial;
        EXPECT_FALSE(record.quality.suspect()) << trial << ": " << record.quality.flag;
        const PoseError error =
            pose_error(*record.pose, *truth[bone][frame], user.document.trial().bones[bone].centre);
        EXPECT_TRUE(error.within(limits.mm, limits.degrees))
            << trial << " is off by " << error.mm << " mm and " << error.degrees << " degrees";
      }
    }
  }

  [[nodiscard]] std::vector<std::string> column_of(const QString& table, int column) const {
    const auto* tree = static_cast<QTreeWidget*>(user.find(table));
    std::vector<std::string> texts;
    for (int row = 0; row < tree->topLevelItemCount(); ++row)
      texts.push_back(tree->topLevelItem(row)->text(column).toStdString());
    return texts;
  }

  void wait_for_pairing(int trials) const {
    user.wait_until("the pairing", [&] {
      const std::vector<std::string> frames = column_of("paired_trials", 3);
      return std::ranges::count(frames, "") + trials == std::ssize(frames);
    });
  }

  void wait_for_open_trial() const {
    user.wait_until("a trial", [&] { return subject.open_trial() != nullptr && user.document.has_media(); });
    user.settle();
  }

  /// Each trial has the driver's patience anew.
  void wait_for_queue() const {
    while (subject.is_queue_running())
      user.wait_until("the queue",
                      [&, trial = subject.running_trial()] { return subject.running_trial() != trial; });
    user.settle();
  }

  /// As the Trials panel words them.
  void wait_for_states(const std::vector<std::string>& states) const {
    user.wait_until(testing::PrintToString(states), [&] { return column_of("trials", 1) == states; });
  }

  void shoot(const QString& step) const {
    leave_picture(user, QString("%1-%2-%3").arg(shots, step).arg(user.window.width()));
  }
};

}  // namespace bonetrack::ui
