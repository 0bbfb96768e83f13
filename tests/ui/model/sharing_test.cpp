// A project that the window has open while other programs save in it.

#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/create.h"
#include "tests/ui/model/desk.h"
#include "ui/model/key_edits.h"
#include "ui/model/tracking.h"

namespace bonetrack::ui {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class Sharing : public testing::Test {
 protected:
  Sharing() {
    RunFiles files;
    create_project(file, {.from = example.cfg, .poses = {example.poses}}, files, {});
    desk.open(file);
    watch.on_conflict = [this](const Conflict& conflict) { conflicts.push_back(conflict); };
  }

  void we_move(int frame, double x) {
    document.set_frame(frame);
    set_pose(document, {.translation = {x, 0, 0}}, "Move Bone");
  }
  void they_change(const std::function<void(Project&)>& change) const {
    const Snapshot base = read_snapshot(file, {});
    Project project = base->project;
    change(project);
    load_changed(project, {});
    ASSERT_TRUE(save_project(file, project, base, {}, {}).snapshot);
  }
  void they_move(int frame, double x, int bone = 0) const {
    they_change(
        [&](Project& project) { project.tracks[0].edit(bone).put(frame, Pose{.translation = {x, 0, 0}}); });
  }
  void look() {
    watch.look();
    desk.finish();
  }
  void begin_save(const fs::path& as) {
    save_document(desk.session,
                  {as, {}, [this](const Conflict& conflict) { conflicts.push_back(conflict); }});
  }
  void save() {
    begin_save(document.file());
    desk.finish();
  }
  void resolve(Side side) {
    ASSERT_EQ(conflicts.size(), 1);
    std::exchange(conflicts, {}).front().resolve(side);
    desk.finish();
  }
  void recover(bool is_unchanged) {
    open_document(
        desk.session,
        {[=, this](const Job& job) { return read_recovered(copy, file, is_unchanged, job); }, false});
    desk.finish();
  }
  [[nodiscard]] double shown(int frame, int bone = 0) const {
    return document.pose(bone, frame).translation.x;
  }
  [[nodiscard]] double stored(int frame, int bone = 0) const {
    return read_project(file, {}).tracks.at(0).bone(bone).at(frame).pose.value().translation.x;
  }

  test::Example example{2, 4, 220};
  fs::path file = example.folder / "work.bonetrack";
  fs::path copy = example.folder / "copy.bonetrack";
  Desk desk;
  Document& document = desk.document;
  FileWatch watch{desk.session};
  std::vector<Conflict> conflicts;
};

TEST_F(Sharing, ADocumentWithoutEditsFollowsItsFileAndStaysUnmodified) {
  look();
  EXPECT_EQ(document.undo_label(), "");
  const auto video = document.trial().views[0].video;
  they_move(1, 11);
  look();
  EXPECT_EQ(shown(1), 11);
  EXPECT_FALSE(document.is_modified());
  EXPECT_THAT(desk.notices.back().text, HasSubstr("merged"));
  EXPECT_EQ(document.trial().views[0].video, video) << "nothing needs loading";
}

TEST_F(Sharing, AFirstTrackFromOutsideTakesThePlaceOfTheEmptyOne) {
  const Project tracked = document.project();
  they_change([](Project& project) { project = {project.file, project.cameras, project.bones}; });
  desk.open(file);
  they_change([&](Project& project) { store_track(project, "tracked", {tracked.tracks[0]}); });
  look();
  ASSERT_EQ(document.content().project.tracks.size(), 1);
  EXPECT_TRUE(document.track(0).has_key(3));
}

TEST_F(Sharing, ANewTrackIsNamedAndTheUserStaysInTheirOwn) {
  they_change([](Project& project) { store_track(project, "beads", {project.tracks[0]}); });
  look();
  EXPECT_EQ(document.content().track().name, "truth");
  EXPECT_THAT(desk.notices.back().text, HasSubstr("'beads' is new"));
}

TEST_F(Sharing, EditsOfBothSidesAreJoinedAtOnceOrAtSave) {
  we_move(0, 10);
  they_move(1, 11);
  look();
  EXPECT_EQ(shown(0), 10);
  EXPECT_EQ(shown(1), 11);
  EXPECT_TRUE(document.is_modified());
  they_move(2, 12);
  save();
  EXPECT_THAT((std::array{stored(0), stored(1), stored(2)}), ElementsAre(10, 11, 12));
  look();
  EXPECT_EQ(shown(2), 12);
  EXPECT_FALSE(document.is_modified());
  EXPECT_TRUE(conflicts.empty());
}

TEST_F(Sharing, AConflictIsAskedAboutOnceAndAgainAtSave) {
  we_move(0, 10);
  they_move(0, 20);
  they_move(1, 21);
  look();
  look();
  ASSERT_EQ(conflicts.size(), 1);
  EXPECT_THAT(conflicts[0].parts, ElementsAre(HasSubstr("1 pose of radius")));
  conflicts.clear();
  save();
  EXPECT_EQ(stored(0), 20);
  EXPECT_TRUE(document.is_modified());
  resolve(Side::kOurs);
  EXPECT_EQ(stored(0), 10);
  EXPECT_EQ(stored(1), 21);
}

TEST_F(Sharing, ATrackThatTheFileHasLostIsAskedAboutAndCanBeSavedAgain) {
  const double before = shown(1);
  they_change([](Project& project) { project.tracks.clear(); });
  look();
  EXPECT_EQ(shown(1), before);
  resolve(Side::kOurs);
  EXPECT_TRUE(document.is_modified());
  save();
  EXPECT_EQ(stored(1), before);
}

TEST_F(Sharing, AProjectOfOtherBonesIsNotPassedOffAsOneThatCanBeJoined) {
  we_move(0, 10);
  they_change([](Project& project) { project.bones.pop_back(); });
  look();
  ASSERT_EQ(conflicts.size(), 1);
  EXPECT_TRUE(conflicts[0].is_whole());
  resolve(Side::kTheirs);
  EXPECT_EQ(document.trial().bones.size(), 1);
}

TEST_F(Sharing, TakingTheirsKeepsOurOtherEdits) {
  we_move(0, 10);
  we_move(1, 11);
  they_move(0, 20);
  look();
  resolve(Side::kTheirs);
  EXPECT_EQ(shown(0), 20);
  EXPECT_EQ(shown(1), 11);
}

TEST_F(Sharing, EditsAndSavesDuringASaveCount) {
  we_move(0, 10);
  they_move(1, 21);
  begin_save(file);
  we_move(0, 11);
  begin_save(file);
  we_move(2, 12);
  desk.finish();
  look();
  EXPECT_TRUE(conflicts.empty());
  EXPECT_EQ(stored(0), 11);
  EXPECT_THAT((std::array{shown(0), shown(1), shown(2)}), ElementsAre(11, 21, 12));
  begin_save(file);
  we_move(3, 13);
  desk.finish();
  EXPECT_TRUE(document.is_modified());
}

TEST_F(Sharing, UndoingPastAMergeAndSavingLosesNothingOfTheirs) {
  const double before = shown(0);
  for (const bool saves_between : {false, true}) {
    const double theirs = saves_between ? 22 : 21;
    we_move(0, 10);
    they_move(1, theirs);
    look();
    if (saves_between) save();
    look();
    document.undo();
    look();
    EXPECT_NE(shown(1), theirs);
    document.undo();
    save();
    EXPECT_NEAR(stored(0), before, 1e-6);
    EXPECT_EQ(stored(1), theirs);
    look();
    EXPECT_EQ(shown(1), theirs);
  }
  EXPECT_TRUE(conflicts.empty());
}

TEST_F(Sharing, ChangedCamerasAndBonesAreLoadedAgainAndUndoBringsBackTheOld) {
  const Pose second = document.pose(0, 1);
  they_change([](Project& project) {
    for (CameraSource& camera : project.cameras) camera.frame_offset = 1;
    project.bones.push_back(project.bones[0]);
    project.bones.back().name = "third";
  });
  look();
  ASSERT_EQ(document.trial().bones.size(), 3);
  EXPECT_NE(document.trial().bones[2].volume, nullptr);
  EXPECT_EQ(document.frame_count(), 3);
  EXPECT_TRUE(pose_error(document.pose(0, 0), second, {}).within(1e-6, 1e-4));
  document.set_bone(2);
  document.undo();
  EXPECT_EQ(document.trial().bones.size(), 2);
  EXPECT_EQ(document.frame_count(), 4);
  EXPECT_LT(document.bone(), 2);
}

TEST_F(Sharing, AMergeWaitsForATrackingRun) {
  document.set_frame(1);
  track_frame(desk.session, {});
  they_move(3, 23, 1);
  look();
  EXPECT_EQ(document.undo_label(), "Track Frame");
  look();
  EXPECT_EQ(shown(3, 1), 23);
  EXPECT_EQ(document.track(0).at(1).settings->at("method"), "auto");
}

TEST_F(Sharing, ADeletedFileIsNamedAndWrittenAgain) {
  fs::remove(file);
  look();
  EXPECT_THAT(desk.notices.back().text, HasSubstr("deleted"));
  EXPECT_TRUE(document.is_modified()) << "closing would lose it";
  save();
  EXPECT_NEAR(stored(0), shown(0), 1e-6);
  EXPECT_FALSE(document.is_modified());
}

TEST_F(Sharing, ADamagedFileIsNamedOnceAndNotReplaced) {
  write_file(file, "{\"format\": ");
  look();
  look();
  ASSERT_EQ(desk.notices.size(), 1);
  EXPECT_THAT(desk.notices.back().text, HasSubstr("cannot be loaded"));
  save();
  EXPECT_THAT(desk.notices.back().text, HasSubstr("Not saved"));
  EXPECT_EQ(test::file_content(file), "{\"format\": ");
  EXPECT_TRUE(document.is_modified());
}

TEST_F(Sharing, SaveAsLeavesTheOldFileAndWatchesTheNew) {
  we_move(0, 10);
  they_move(0, 20);
  begin_save(copy);
  desk.finish();
  EXPECT_EQ(stored(0), 20);
  file = copy;
  EXPECT_EQ(stored(0), 10);
  they_move(1, 21);
  look();
  EXPECT_EQ(shown(1), 21);
  EXPECT_TRUE(conflicts.empty());
}

TEST_F(Sharing, RecoveredWorkDoesNotReplaceAnOriginalThatHasChanged) {
  we_move(0, 10);
  save_project(copy, document.project(), nullptr, {}, {});
  they_change([](Project& project) { store_track(project, "theirs", {project.tracks[0]}); });
  recover(false);
  save();
  EXPECT_NE(stored(0), 10);
  resolve(Side::kOurs);
  EXPECT_EQ(stored(0), 10);
  EXPECT_NE(track_named(read_project(file, {}), "theirs"), nullptr);
}

TEST_F(Sharing, RecoveredWorkIsSavedWithoutAQuestionOverAnUnchangedOriginal) {
  we_move(0, 10);
  save_project(copy, document.project(), nullptr, {}, {});
  recover(true);
  look();
  save();
  EXPECT_TRUE(conflicts.empty());
  EXPECT_EQ(stored(0), 10);
}

}  // namespace
}  // namespace bonetrack::ui
