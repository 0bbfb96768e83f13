// A subject from its recordings to reviewed tracks. With BONETRACK_SHOTS naming a folder, each step leaves a
// picture there.

#include <QApplication>
#include <cstdlib>
#include <future>

#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/subject.h"
#include "libtracker/workflows/subject_roster.h"
#include "tests/subject/recorded_subject.h"
#include "tests/ui/window/subject_steps.h"
#include "tests/ui/window/victim.h"

namespace bonetrack::ui {

void track_until_killed(const fs::path& subject) {
  const Driver user;
  const SubjectSteps steps{user};
  user.drop(subject);
  steps.wait_for_open_trial();
  user.press("F6");
  user.wait_until("the second trial",
                  [&] { return steps.subject.running_trial() == steps.subject.subject().trials[1].name; });
  await_kill();
}

namespace {

using testing::ElementsAre;

/// Holds up whoever opens a device next, until it is let go.
struct DeviceGate {
  std::atomic<bool> is_armed = false;
  std::atomic<bool> is_reached = false;
  std::atomic<bool> is_let_go = false;
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
};

class SubjectJob : public WindowTest {
 protected:
  ~SubjectJob() override { let_go(); }

  void let_go() const {
    if (!gate->is_let_go.exchange(true)) gate->release.set_value();
  }

  void make_subject_on_disk() const {
    take_setup(file, lab.setup, "", std::nullopt, {});
    change_subject(file, {.recordings = lab.recordings}, {});
  }

  /// As a run would that had flagged a pose, and put it `off_mm` from its place.
  void flag(const std::string& trial, int bone, int frame, double off_mm = 0) const {
    Project project = steps.stored(trial);
    BoneTrack& track = project.tracks.at(0).edit(bone);
    PoseRecord record = track.at(frame);
    record.pose->translation.z += off_mm;
    record.quality.flag = "it fits poorly; place it here and track again";
    track.set(frame, record);
    save_project(project.file, project, nullptr, {}, {});
  }

  test::RecordedSubject lab{{"hop", "run", "walk"}};
  fs::path file = lab.folder / "s01.subject";
  std::shared_ptr<DeviceGate> gate = std::make_shared<DeviceGate>();
  Driver user{qEnvironmentVariableIsSet("BONETRACK_LARGE") ? QSize(1920, 1080) : QSize(1366, 768),
              {},
              [held = gate](const gpu::DeviceChoice& choice) -> std::shared_ptr<gpu::Device> {
                if (held->is_armed.exchange(false)) {
                  held->is_reached = true;
                  held->released.wait();
                }
                return gpu::open_device(choice);
              }};
  Document& document = user.document;
  SubjectSteps steps{user};
  const OpenSubject& subject = steps.subject;
};

TEST_F(SubjectJob, FromBonesAndAFolderOfTrialsToReviewedTracks) {
  steps.shoot("start");
  steps.pair_recordings(lab.recordings, 3, "s01");
  steps.choose_calibrations(lab.setup.cameras);
  steps.choose_bones(lab.setup.bones);
  steps.create_subject();
  EXPECT_THAT(steps.column_of("trials", 0), ElementsAre("hop", "run", "walk"));
  steps.wait_for_states({"Not tracked", "Not tracked", "Not tracked"});

  steps.track_all_trials();
  steps.wait_for_states({"Done", "Done", "Done"});
  EXPECT_FALSE(document.is_modified());

  flag("hop", 1, 2);
  flag("walk", 0, 1, 12);
  steps.wait_for_states({"1 suspect", "Done", "1 suspect"});
  user.wait_until("the flag", [&] { return document.track(1).is_suspect(2); });
  std::vector<std::string> reviewed;
  steps.review_all_trials([&] {
    reviewed.push_back(subject.open_trial()->name);
    if (reviewed.back() == "hop") return user.press("A");
    user.drag_pivot_to(*lab.truths["walk"][0][1] * document.pivot(0).translation);
    user.press("C");
  });
  EXPECT_THAT(reviewed, ElementsAre("hop", "walk"));
  EXPECT_TRUE(find_track(steps.stored("hop"), "").bone(1).at(2).quality.accepted);
  for (const char* trial : {"hop", "run", "walk"}) steps.expect_saved(trial, lab.truths[trial]);

  user.press("Ctrl+Shift+W");
  user.click("recent");
  steps.wait_for_open_trial();
  steps.wait_for_states({"Done", "Done", "Done"});
  EXPECT_EQ(TrialFiles::recent(), QStringList{qt(file)});
}

TEST_F(SubjectJob, ABadTrialStopsNoOther) {
  for (const fs::path& image : visible_files(lab.recordings / "hop/cam2")) write_file(image, "no image");
  fs::copy(lab.recordings / "run/cam1", lab.recordings / "lone_cam1");
  user.drop(lab.recordings);
  steps.wait_for_pairing(3);
  EXPECT_THAT(steps.column_of("paired_trials", 0),
              ElementsAre("hop", "run", "walk", "lone_cam1: its trial has no recording of cam2"));
  EXPECT_THAT(steps.column_of("paired_trials", 3), ElementsAre("unreadable", "3", "3", ""));
  user.type("subject_file", "s01");
  steps.shoot("bad-pairing");
  user.click("accept");
  steps.choose_calibrations(lab.setup.cameras);
  steps.choose_bones(lab.setup.bones);
  user.click("accept");
  steps.wait_for_open_trial();
  EXPECT_EQ(subject.open_trial()->name, "run");

  user.press("F6");
  steps.wait_for_queue();
  steps.wait_for_states({"Failed", "Done", "Done"});
  EXPECT_THAT(user.notices(), HasSubstr("1 of 3 trials failed"));
  for (const char* trial : {"run", "walk"}) steps.expect_saved(trial, lab.truths[trial]);
  user.choose("trials", "hop");
  user.settle();
  EXPECT_THAT(user.text_of("trial_details").toStdString(), HasSubstr("cam2"));
  steps.shoot("bad");
}

TEST_F(SubjectJob, TheUserWorksOnWhileTheQueueRunsAndCancelKeepsNoPart) {
  make_subject_on_disk();
  const std::shared_ptr<gpu::Device> device = gpu::open_device({});
  const Subject made = read_subject(file, {});
  track_trial(made, made.trials[0], {{}, [&]() -> gpu::Device& { return *device; }});
  user.drop(file);
  steps.wait_for_open_trial();

  gate->is_armed = true;
  user.press("F6");
  user.wait_until("the queue's device", [&] { return gate->is_reached.load(); });
  steps.wait_for_states({"Done", "Tracking…", "Queued"});
  const Pose found = document.pose(0, 0);
  user.press("L");
  user.press("Shift+F5");
  user.settle();
  EXPECT_TRUE(document.track(0).is_locked(0));
  steps.shoot("queue");
  user.choose("trials", "walk");
  user.wait_until("the trial", [&] { return subject.open_trial()->name == "walk"; });
  EXPECT_TRUE(find_track(steps.stored("hop"), "").bone(0).is_locked(0));

  user.window.close();
  user.click("cancel");
  user.click("panel_cancel_queue");
  let_go();
  steps.wait_for_queue();
  steps.wait_for_states({"Done", "Not tracked", "Not tracked"});
  EXPECT_TRUE(steps.stored("run").tracks.empty());

  user.press("F6");
  steps.wait_for_queue();
  steps.wait_for_states({"Done", "Done", "Done"});
  EXPECT_EQ(find_track(steps.stored("hop"), "").bone(0).at(0).pose, found);
}

TEST_F(SubjectJob, KeysThatAreSetWhileTheQueueTracksTheirTrialAreKept) {
  make_subject_on_disk();
  drop_trials(file, {"run", "walk"}, {});
  user.drop(file);
  steps.wait_for_open_trial();
  gate->is_armed = true;
  user.press("F6");
  user.wait_until("the queue's device", [&] { return gate->is_reached.load(); });
  user.type("pose_X", "42");
  let_go();
  user.wait_until("the result", [&] { return user.text_of("hint").contains("the track 'tracked'"); });
  EXPECT_NEAR(user.pivot().x, 42, 1e-6);
  user.settle();
  steps.shoot("beside");
  const QWidget* compared = user.find("compared");
  EXPECT_GE(compared->width(), compared->sizeHint().width()) << "its text is cut";

  user.press("Ctrl+S");
  user.wait_until("the save", [&] { return !document.is_modified(); });
  steps.wait_for_states({"Done"});
  EXPECT_EQ(steps.stored("hop").current_track, "Main");
  steps.expect_saved("hop", lab.truths["hop"]);
  EXPECT_TRUE(find_track(steps.stored("hop"), "Main").bone(0).has_key(0));
}

TEST_F(SubjectJob, NextSuspectPassesNoTrialAndAFrameWithoutAPoseCanBeAccepted) {
  make_subject_on_disk();
  for (const SubjectTrial& trial : read_subject(file, {}).trials) {
    Project project = read_project(trial.project, {});
    NamedTrack track = NamedTrack::of_poses("", lab.truths[trial.name]);
    track.edit(1).set(1, {.quality = {.flag = "the bone was not found"}});
    if (trial.name == "run") track.edit(0).set(2, {});
    store_track(project, "tracked", {track});
    if (trial.name == "hop") store_track(project, "Main", {NamedTrack::of_poses("", {{Pose{}}, {}})});
    save_project(trial.project, project, nullptr, {}, {});
  }
  user.drop(file);
  steps.wait_for_open_trial();
  steps.wait_for_states({"1 suspect", "Partly tracked", "1 suspect"});
  std::vector<std::string> reviewed;
  steps.review_all_trials([&] {
    reviewed.push_back(subject.open_trial()->name);
    user.press("Shift+A");
  });
  EXPECT_THAT(reviewed, ElementsAre("hop", "run", "walk"));
  steps.wait_for_states({"Done", "Partly tracked", "Done"});
  EXPECT_THAT(user.text_of("hint").toStdString(), HasSubstr("tracked so far"));
}

TEST_F(SubjectJob, FrameOffsetsThatAreTypedInReachTheRig) {
  steps.pair_recordings(lab.recordings, 3, "s01");
  steps.choose_calibrations(lab.setup.cameras);
  for (const char* camera : {"cam1", "cam2"}) {
    user.choose("sources", camera);
    user.type("frame_offset", "1");
  }
  steps.choose_bones(lab.setup.bones);
  steps.create_subject();
  EXPECT_EQ(steps.stored("walk").cameras[1].frame_offset, 1);

  document.edit("Offset", kSetup, [](Content& content) {
    for (CameraSource& camera : content.project.cameras) camera.frame_offset = 0;
  });
  user.press("F7");
  user.click("Give with Frame Offsets");
  user.wait_until("the bones", [&] { return user.notices().find("these bones") != std::string::npos; });
  EXPECT_EQ(steps.stored("walk").cameras[1].frame_offset, 0);
}

TEST_F(SubjectJob, ThePairingKeepsWhatWasChosenWhenTheCalibrationsChange) {
  make_subject_on_disk();
  drop_trials(file, {"run", "walk"}, {});
  user.drop(file);
  steps.wait_for_open_trial();
  user.drop(lab.recordings);
  steps.wait_for_pairing(2);
  user.click("swap_all");
  EXPECT_THAT(user.text_of("pairing_notes").toStdString(),
              HasSubstr("cam1.txt goes with the video run/cam2"));
  steps.shoot("crossed");
  const auto* table = static_cast<QTreeWidget*>(user.find("paired_trials"));
  table->topLevelItem(0)->setCheckState(0, Qt::Unchecked);
  user.choose("setup", "Other calibrations");
  user.wait_until("the pairing", [&] { return user.text_of("pairing").startsWith("The folder holds"); });
  EXPECT_THAT(steps.column_of("paired_trials", 1), ElementsAre("run/cam2", "walk/cam2"));
  EXPECT_EQ(table->topLevelItem(0)->checkState(0), Qt::Unchecked);
  user.click("cancel");
}

TEST_F(SubjectJob, AKillLosesNoFinishedTrial) {
  make_subject_on_disk();
  ASSERT_TRUE(run_and_kill_victim(home.path(), file));

  user.drop(file);
  steps.wait_for_open_trial();
  steps.wait_for_states({"Done", "Not tracked", "Not tracked"});
  const std::optional<FileVersion> finished = version_of(subject.subject().trials[0].project);
  steps.track_all_trials();
  steps.wait_for_states({"Done", "Done", "Done"});
  EXPECT_EQ(version_of(subject.subject().trials[0].project), finished);
  for (const char* trial : {"hop", "run", "walk"}) steps.expect_saved(trial, lab.truths[trial]);
}

TEST_F(SubjectJob, TheOpenTrialGivesItsSetUpToAFolderThatIsDroppedOnIt) {
  Project first = lab.setup;
  first.file.clear();
  std::swap(first.cameras[0], first.cameras[1]);
  first.cameras[0].video = lab.recordings / "run/cam2";
  first.cameras[1].video = lab.recordings / "run/cam1";
  store_track(first, "Main", {NamedTrack::of_poses("", lab.truths["run"])});
  document.open({first, load_trial(first, {})}, false);
  user.settle();

  user.drop(lab.recordings);
  steps.wait_for_pairing(2);
  EXPECT_THAT(steps.column_of("paired_trials", 1), ElementsAre("hop/cam2", "walk/cam2"))
      << "as in the open trial";
  user.click("swap_all");
  user.choose("paired_trials", "walk");
  user.click("swap");
  EXPECT_THAT(steps.column_of("paired_trials", 1), ElementsAre("hop/cam1", "walk/cam2"));
  static_cast<QTreeWidget*>(user.find("paired_trials"))->topLevelItem(0)->setCheckState(0, Qt::Unchecked);
  user.click("accept");
  steps.wait_for_open_trial();
  EXPECT_THAT(steps.column_of("trials", 0), ElementsAre("run", "walk"));
  EXPECT_EQ(document.tracks(), lab.truths["run"]);
  EXPECT_EQ(steps.stored("walk").cameras[0].video.filename(), "cam2");

  user.press("F8");
  user.wait_until("the arrangement",
                  [&] { return user.notices().find("this arrangement") != std::string::npos; });
  EXPECT_TRUE(steps.stored("walk").bones[1].arrangement && document.trial().bones[1].arrangement);

  document.edit("Rename", kSetup, [](Content& content) { content.project.bones[0].name = "tibia"; });
  user.press("F7");
  user.click("Give to All");
  user.wait_until("the bones", [&] { return user.notices().find("these bones") != std::string::npos; });
  EXPECT_THAT(bone_names(steps.stored("walk")), ElementsAre("tibia", "second"));

  // Another day's recordings come with calibrations of their own.
  fs::create_directory(lab.folder / "friday");
  fs::rename(lab.recordings / "hop/cam1", lab.folder / "friday/hop_ap");
  fs::rename(lab.recordings / "hop/cam2", lab.folder / "friday/hop_lat");
  user.drop(lab.folder / "friday");
  user.choose("setup", "Other calibrations");
  static_cast<void>(user.find("take_words"));
  steps.shoot("words");
  user.click("take_words");
  steps.wait_for_pairing(1);
  user.click("accept");
  steps.choose_calibrations(lab.setup.cameras, {"hop_ap", "hop_lat"});
  user.click("accept");
  user.wait_until("the trial", [&] { return steps.column_of("trials", 0).size() == 3; });
  EXPECT_EQ(find_trial(subject.subject(), "hop").rig, "friday");
  EXPECT_EQ(steps.stored("hop").bones, steps.stored("walk").bones);
  EXPECT_EQ(steps.stored("hop").cameras[0].calibration.filename(),
            steps.stored("walk").cameras[1].calibration.filename());

  user.settle();
  user.choose("trials", "walk");
  user.wait_until("the trial", [&] { return subject.open_trial()->name == "walk"; });
  user.press("Shift+F8");
  user.click("Remove");
  user.wait_until("the removal", [&] { return steps.column_of("trials", 0).size() == 2; });
  EXPECT_TRUE(fs::exists(lab.folder / "recordings_trials/walk.bonetrack"));
}

}  // namespace
}  // namespace bonetrack::ui
