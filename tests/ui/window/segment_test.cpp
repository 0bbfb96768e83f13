// Segmenting in the window. With BONETRACK_SHOTS naming a folder, some steps leave a picture there.

#include <QApplication>
#include <cstdlib>
#include <future>

#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/segmentation/labels.h"
#include "tests/subject/recorded_subject.h"
#include "tests/ui/window/dicom_files.h"
#include "tests/ui/window/subject_steps.h"
#include "tests/ui/window/victim.h"
#include "ui/driver/segment_steps.h"

namespace bonetrack::ui {
namespace {

/// In the first bone of `test::chain`, at its two ends, and in the second and the third.
Vec3 chain_point(int index) {
  constexpr std::array<Vec3, 4> kVoxels{{{22, 20, 14}, {20, 20, 34}, {22, 23, 52}, {21, 49, 72}}};
  return tiff_bone_from_voxel(66, {1.5, 1.5, 1.5}) * kVoxels.at(index);
}

void open_ct(const Driver& user, const fs::path& ct, const fs::path& labels = {}) {
  user.drop(ct);
  if (!labels.empty()) user.type("labels", qt(labels));
  user.click("accept");
  SegmentSteps{user}.settle();
}

}  // namespace

void seed_until_killed(const fs::path& ct) {
  Driver user;
  open_ct(user, ct);
  SegmentSteps{user}.seed("first", chain_point(0));
  user.desktop.session.disk().submit([] { await_kill(); });
  user.wait_until("the kill", [] { return false; });
}

namespace {

using testing::ElementsAre;

class SegmentJob : public WindowTest {
 protected:
  void SetUp() override {
    if (BONETRACK_READS_SCANS == 0) GTEST_SKIP() << "this build reads no DICOM";
    const Volume made = test::chain().ct;
    test::write_dicom(home, "ct", "bone",
                      {.size = made.size, .values = made.voxels, .patient_from_voxel = made.bone_from_voxel});
  }

  [[nodiscard]] std::vector<std::string> names() const {
    return {steps.name_at(chain_point(0)), steps.name_at(chain_point(1)), steps.name_at(chain_point(2)),
            steps.name_at(chain_point(3))};
  }

  void use(const QString& tool, const std::vector<int>& points) const {
    user.click("tool_" + tool);
    for (const int point : points) steps.click(chain_point(point));
    steps.settle();
  }

  void rename(const QString& name) const {
    user.press("F2");
    user.wait_until("the question", [&] { return user.look_for("text_dialog") != nullptr; });
    user.find("text_dialog")->findChild<QLineEdit*>()->setText(name);
    user.click("accept");
  }

  void shoot(const QString& step) const { SubjectSteps{user, "segment"}.shoot(step); }

  Driver user{qEnvironmentVariableIsSet("BONETRACK_LARGE") ? QSize(1920, 1080) : QSize(1366, 768)};
  SegmentSteps steps{user};
};

TEST_F(SegmentJob, ClicksSeedSplitMergeRenameAndDropWithUndo) {
  open_ct(user, home / "ct");
  EXPECT_THAT(names(), ElementsAre("bone_1", "bone_1", "bone_2", "bone_3"));
  steps.seed("<b>first", chain_point(0));
  use("split", {0, 1});
  EXPECT_THAT(names(), ElementsAre("<b>first", "<b>first_2", "bone_2", "bone_3"));
  use("merge", {2, 1});
  use("drop", {3});
  EXPECT_THAT(names(), ElementsAre("<b>first", "bone_2", "bone_2", ""));
  user.click("tool_select");
  auto& solids = *static_cast<SolidsView*>(user.find("solids"));
  Driver::click_at(solids, solids.place_of(chain_point(2)));
  rename("<b>first");
  EXPECT_THAT(steps.dialog().findChild<QLabel*>("problem")->text().toStdString(), HasSubstr("Merge"));
  rename("second");
  EXPECT_THAT(names(), ElementsAre("<b>first", "second", "second", ""));
  shoot("edited");

  for (int step = 0; step < 4; ++step) user.press("Ctrl+Z");
  EXPECT_THAT(names(), ElementsAre("<b>first", "<b>first", "bone_2", "bone_3"));
  user.press("Ctrl+Shift+Z");
  EXPECT_EQ(names()[1], "<b>first_2");
  steps.click(chain_point(1));
  auto& axial = *static_cast<SliceView*>(user.find("axial"));
  Driver::hold(axial, axial.place_of(chain_point(1)), Qt::RightButton);
  Driver::release(axial, axial.place_of(chain_point(1)), Qt::RightButton);
  EXPECT_EQ(names()[1], "<b>first");
}

TEST_F(SegmentJob, ASavedMapIsCorrectedAndGoesOnToATrial) {
  open_ct(user, home / "ct");
  use("merge", {0, 2});
  user.click("accept");
  user.wait_until("the question", [&] { return user.look_for("question") != nullptr; });
  user.click("cancel");
  const fs::path saved = home / "ct_bones.seg.nrrd";
  const std::string before = test::file_content(saved);

  open_ct(user, home / "ct", saved);
  EXPECT_THAT(names(), ElementsAre("bone_1", "bone_1", "bone_1", "bone_3"));
  steps.seed("first", chain_point(1));
  user.press("s,e,c");
  user.press("o,n,d");
  steps.click(chain_point(2));
  steps.settle();
  steps.seed("bone_3", chain_point(0));
  EXPECT_THAT(names(), ElementsAre("bone_3", "first", "second", "bone_3"));
  user.press("Ctrl+Z");
  steps.settle();
  user.choose("labels", "bone_3");
  user.click("drop_labels");
  EXPECT_THAT(names(), ElementsAre("first", "first", "second", ""));
  user.click("accept");
  user.click("New Trial…");
  user.choose("sources", "second");
  user.wait_until("a preview", [&] { return user.text_of("source_status").contains(" mm"); });
  EXPECT_EQ(find_segments(read_scan(home / "ct_bones_2.seg.nrrd")).size(), 2);
  EXPECT_EQ(test::file_content(saved), before);
}

TEST_F(SegmentJob, AKillLosesNoSeed) {
  ASSERT_TRUE(run_and_kill_victim(home.path(), home / "ct"));
  open_ct(user, home / "ct");
  EXPECT_THAT(names(), ElementsAre("first", "first", "bone_2", "bone_3"));
}

TEST_F(SegmentJob, FailuresAndCancelKeepTheSeeds) {
  open_ct(user, home / "ct");
  steps.seed("first", chain_point(0));
  user.type("threshold", "9000");
  user.click("segment_again");
  EXPECT_EQ(names()[0], "");
  EXPECT_THAT(user.text_of("segment_warnings").toStdString(), HasSubstr("near no bone"));
  user.click("accept");
  user.wait_until("the refusal", [&] { return user.notices().find("no bone to save") != std::string::npos; });

  std::promise<void> gate;
  user.desktop.session.lookups().submit([opened = gate.get_future().share()] { opened.wait(); });
  user.type("threshold", "1200");
  user.click("segment_again");
  steps.seed("early", chain_point(2));
  EXPECT_THAT(user.notices(), HasSubstr("Wait"));
  user.click("stop_segmenting");
  gate.set_value();
  EXPECT_EQ(names()[0], "");
  user.click("segment_again");
  EXPECT_EQ(names()[0], "first");

  user.type("label_file", qt(home / "absent/bones.seg.nrrd"));
  user.click("accept");
  user.wait_until("the refusal", [&] { return user.notices().find("absent") != std::string::npos; });
  EXPECT_EQ(names()[0], "first");

  user.click("cancel");
  std::promise<void> stored;
  user.desktop.session.disk().submit([&] { stored.set_value(); });
  stored.get_future().wait();
  open_ct(user, home / "ct");
  EXPECT_EQ(user.text_of("threshold"), "1200");
  EXPECT_EQ(names()[0], "first");
}

TEST_F(SegmentJob, ATrialsBonesKeepTheirPlacesThroughACorrectionAndARename) {
  const LimbTrial made = synthesize_limb(test::chain(), {.frames = 2, .size = 256, .trim = 0});
  write_limb_trial(home.path(), made, false, {});
  user.open(home / "trial.bonetrack", home / "truth.tra");
  user.window.files().edit_trial();
  user.click("segment_ct");
  user.click("accept");
  steps.settle();
  ASSERT_EQ(steps.segmenting().labels().size(), 3);
  EXPECT_EQ(steps.segmenting().labels()[1].name, "second");
  user.choose("labels", "second");
  rename("middle");
  steps.settle();
  user.click("accept");
  user.wait_until("the trial's dialog", [&] { return user.look_for("trial_dialog") != nullptr; });
  user.click("accept");
  user.wait_until("the warning", [&] { return user.notices().find("unchecked") != std::string::npos; });
  user.click("accept");
  user.wait_until("the change", [&] {
    return user.document.project().bones[1].label->file.filename() == "ct_bones.seg.nrrd";
  });
  EXPECT_EQ(user.document.bone_count(), 3);
  EXPECT_EQ(user.document.project().bones[1].name, "middle");
  EXPECT_TRUE(user.document.track(1).has_keys());
}

TEST_F(SegmentJob, ABoneThatIsDroppedLeavesTheTrialAndTheOthersKeepTheirPoses) {
  const LimbTrial made = synthesize_limb(test::chain(), {.frames = 2, .size = 256, .trim = 0});
  write_limb_trial(home.path(), made, false, {});
  user.open(home / "trial.bonetrack", home / "truth.tra");
  const std::optional<Pose> third = user.document.track(2).at(1).pose;
  user.window.files().edit_trial();
  user.click("segment_ct");
  user.click("accept");
  steps.settle();
  user.choose("labels", "second");
  user.click("drop_labels");
  steps.settle();
  user.click("accept");
  user.wait_until("the trial's dialog", [&] { return user.look_for("trial_dialog") != nullptr; });
  user.click("accept");
  user.wait_until("the warning", [&] { return user.notices().find("loses second") != std::string::npos; });
  EXPECT_EQ(user.text_of("matched"), "Not in this map: second. ");
  shoot("dropped");
  user.click("accept");
  user.wait_until("the change", [&] { return user.document.bone_count() == 2; });
  EXPECT_EQ(user.document.project().bones[1].name, "third");
  EXPECT_EQ(user.document.track(1).at(1).pose, third);
  EXPECT_TRUE(find_track(read_project(home / "trial.old.bonetrack", {}), "").bone(1).has_keys());
  user.document.undo();
  EXPECT_EQ(user.document.track(2).at(1).pose, third);
}

TEST_F(SegmentJob, ATrialsBonesAreFoundAnewWhenTheLabelMapIsCleared) {
  const LimbTrial made = synthesize_limb(test::chain(), {.frames = 2, .size = 256, .trim = 0});
  write_limb_trial(home.path(), made, false, {});
  user.open(home / "trial.bonetrack", home / "truth.tra");
  user.window.files().edit_trial();
  user.click("segment_ct");
  user.type("labels", "");
  user.click("accept");
  steps.settle();
  EXPECT_EQ(steps.segmenting().labels().at(1).name, "bone_2");
}

TEST_F(SegmentJob, FromADicomFolderAndThreeTrialsToReviewedTracks) {
  const test::RecordedSubject lab({"hop", "run", "walk"});
  test::write_dicom(home, "scan", "bone", read_image_stack(lab.folder / "made/ct.tif", {1.5, 1.5, 1.5}));
  const SubjectSteps job{user, "segment"};
  job.shoot("start");
  user.drop(home / "scan");
  shoot("ct");
  user.click("accept");
  steps.settle();
  steps.seed("first", chain_point(0));
  steps.seed("second", chain_point(2));
  user.click("accept");
  user.wait_until("the question", [&] { return user.look_for("question") != nullptr; });
  shoot("saved");
  user.click("New Subject…");
  user.give_path(lab.recordings);
  job.wait_for_pairing(3);
  user.type("subject_file", qt(home / "s01.subject"));
  user.click("accept");
  job.choose_calibrations(lab.setup.cameras);
  job.create_subject();
  job.track_all_trials();
  job.review_all_trials([&] { user.press("A"); });
  job.wait_for_states({"Done", "Done", "Done"});
  for (const auto& [trial, truth] : lab.truths) job.expect_saved(trial, truth);
}

}  // namespace
}  // namespace bonetrack::ui
