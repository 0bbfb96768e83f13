#include <gmock/gmock.h>

#include "libtracker/workflows/recording_folder.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Texts = std::vector<std::string>;

const SubjectRig kRig{.cameras = std::vector<CameraSource>(2)};

PairedRecordings paired(const Texts& names, const Texts& words = {}, int cameras = 2) {
  std::vector<RecordingName> recordings;
  for (const std::string& name : names) recordings.push_back({name, name});
  return pair_by_names(recordings, cameras, words);
}

/// Such as "walk: a b".
Texts trials_of(const PairedRecordings& pairing) {
  Texts texts;
  for (const auto& [name, videos] : pairing.trials) {
    texts.push_back(name + ":");
    for (const std::filesystem::path& video : videos) texts.back() += " " + video.string();
  }
  return texts;
}

Texts reasons_of(const PairedRecordings& pairing) {
  Texts texts;
  for (const auto& [path, reason] : pairing.unpaired)
    texts.push_back(path.filename().string() + ": " + reason);
  return texts;
}

TEST(RecordingNames, PairsTheLayoutsOfLabs) {
  const std::vector<std::array<std::string, 3>> layouts{
      {"walk01", "walk01/cam1", "walk01/cam2"},
      {"walk01", "cam1/walk01", "cam2/walk01"},
      {"walk01", "walk01_cam1", "walk01_cam2"},
      {"walk01", "Camera 1/walk01_Camera_1", "Camera 2/walk01_Camera_2"},
      {"walk01", "walk01/walk01_CamA", "walk01/walk01_CamB"},
      {"walk01", "walk01_cama", "walk01_camb"},
      {"run", "Camera No.1/run", "Camera No. 2/run"},
      {"walk", "walkcam0", "walkcam1"},
      {"walk01", "cam9_walk01", "cam10_walk01"},
      {"s1_walk01_UND", "s1_cam1_walk01_UND", "s1_cam2_walk01_UND"},
      {"walk01", "walk01_C001H001S0001", "walk01_C002H001S0001"},
      {"walk01", "walk01_C001H001S0001/walk01_C001H001S0001", "walk01_C001H002S0001/walk01_C001H002S0001"},
      {"walk01_S0002", "walk01_C001H001S0002", "walk01_C002H001S0002"},
      {"walk01", "cam1/walk01_C002H001S0001", "cam2/walk01_C001H001S0001"},
      {"walk01", "walk01_A", "walk01_B"},
      {"walk01", "walk01a", "walk01b"},
      {"walk01", "A/walk01", "B/walk01"},
      {"walk01", "walk01_c1", "walk01_c2"},
      {"c01_walk", "c01_walk_A", "c01_walk_B"},
      {"monday_walk01", "monday/walk01/view1", "monday/walk01/view2"},
      {"genou_é", "genou_é_cam1", "genou_é_cam2"},
      {"", "cam1", "cam2"}};
  for (const auto& [trial, first, second] : layouts) {
    const PairedRecordings pairing = paired({second, first});
    EXPECT_THAT(trials_of(pairing), ElementsAre(trial + ": " + first + " " + second));
    EXPECT_THAT(reasons_of(pairing), IsEmpty());
  }
}

TEST(RecordingNames, NamesWhatItCannotPairAndPairsTheRest) {
  const PairedRecordings pairing = paired({"walk1_cam1", "walk1_cam2", "walk2_cam1", "walk10_cam2", "grid",
                                           "run_cam1", "run/cam1", "run_cam2", "cam1/hop_cam2"});
  EXPECT_THAT(trials_of(pairing), ElementsAre("walk1: walk1_cam1 walk1_cam2"));
  EXPECT_THAT(reasons_of(pairing),
              AllOf(SizeIs(7), Contains("walk2_cam1: its trial has no recording of cam2"),
                    Contains("walk10_cam2: its trial has no recording of cam1"),
                    Contains("grid: its name does not say which camera it is"),
                    Contains("run_cam2: its trial has two recordings of cam1"),
                    Contains("hop_cam2: its path names two cameras")));
}

TEST(RecordingNames, GuessesNothingThatCanBeReadInTwoWays) {
  // Two takes of one camera, two sides of the body, and two trials that are only numbered.
  for (const Texts& names :
       {Texts{"walk_a_cam1", "walk_b_cam1"}, {"knee_left", "knee_right"}, {"walk_1", "walk_2"}})
    EXPECT_THAT(trials_of(paired(names)), IsEmpty());

  const Texts crossed{"c1_walk_A", "c1_walk_B", "c2_walk_A", "c2_walk_B"};
  EXPECT_THAT(reasons_of(paired(crossed)), AllOf(SizeIs(4), Each(HasSubstr("two ways"))));
  EXPECT_THAT(trials_of(paired(crossed, {"B", "A"})),
              ElementsAre("c1_walk: c1_walk_B c1_walk_A", "c2_walk: c2_walk_B c2_walk_A"));

  const Texts three{"walk_cam1", "walk_cam2", "walk_cam3"};
  EXPECT_THAT(reasons_of(paired(three)), AllOf(SizeIs(3), Each(HasSubstr("3 cameras (cam1, cam2, cam3)"))));
  EXPECT_THAT(trials_of(paired(three, {"cam3", "cam1"})), ElementsAre("walk: walk_cam3 walk_cam1"));
  EXPECT_THAT(trials_of(paired(three, {}, 3)), SizeIs(1));
  EXPECT_THAT(trials_of(paired(three, {}, 1)), IsEmpty());
}

TEST(RecordingNames, MakesNoTrialOfTwoTakesOfOneCamera) {
  for (const auto& [first, second, one, other] :
       std::vector<std::array<std::string, 4>>{{"walk_A_", "walk_B_", "left", "right"},
                                               {"walkA_", "walkB_", "12345", "12346"},
                                               {"rép A/", "rép B/", "L", "R"},
                                               {"flex_C1_", "flex_C2_", "ap", "lat"}}) {
    const Texts names{first + one, first + other, second + one, second + other};
    EXPECT_THAT(reasons_of(paired(names)), AllOf(SizeIs(4), Each(HasSubstr(one + " and " + other))));
    EXPECT_THAT(paired(names).likely_words, ElementsAre(one, other));
    EXPECT_THAT(paired(names, {one, other}).trials.at(0).videos, ElementsAre(names[0], names[1]));
  }
  const PairedRecordings unknown = paired({"walk_A_north", "walk_A_south", "walk_B_north", "walk_B_south"});
  EXPECT_THAT(unknown.trials, SizeIs(2));
  EXPECT_THAT(unknown.notes, ElementsAre(HasSubstr("north and south for trials")));
  const PairedRecordings numbered = paired({"walk1_A", "walk1_B", "walk2_A", "walk2_B"});
  EXPECT_THAT(numbered.trials, SizeIs(2));
  EXPECT_THAT(numbered.notes, IsEmpty());
}

TEST(RecordingNames, AStrayCameraUnpairsNoOther) {
  const PairedRecordings pairing = paired({"old_cam0", "walk_cam1", "walk_cam2"});
  EXPECT_THAT(trials_of(pairing), ElementsAre("walk: walk_cam1 walk_cam2"));
  EXPECT_THAT(reasons_of(pairing), ElementsAre(HasSubstr("old_cam0: its trial has no recording")));
  EXPECT_THAT(reasons_of(paired({"walk_cam0", "walk_cam1", "walk_cam2"})), Each(HasSubstr("--cameras")));
}

TEST(RecordingFolder, SortsByNumberAndTellsOfCalibrationObjects) {
  TemporaryFolder folder;
  for (const std::string name : {"trial10", "trial1", "trial2", "cube"}) {
    for (const char* camera : {"_cam1/0.tif", "_cam2/0.tif"}) folder.write("day/" + name + camera, "x");
  }
  const FolderPairing pairing = pair_folder(folder / "day", {}, kRig, {}, {});
  Texts names;
  for (const PairedTrial& trial : pairing.trials) names.push_back(trial.name);
  EXPECT_THAT(names, ElementsAre("cube", "trial1", "trial2", "trial10"));
  EXPECT_THAT(pairing.notes, ElementsAre(HasSubstr("cube may show a calibration object")));
}

TEST(RecordingFolder, AnotherDayOfARigGetsTheOrderOfItsCameras) {
  TemporaryFolder folder;
  for (const char* name : {"day2/run_cam01.avi", "day2/run_cam02.avi", "day3/hop_ap.avi", "day3/hop_lat.avi"})
    folder.write(name, "x");
  const Subject subject{
      .trials = {{"walk", "", {folder / "day1/cam2/walk", folder / "day1/cam1/walk"}},
                 {"step", "", {folder / "day1/step_lat.avi", folder / "day1/step_ap.avi"}}}};
  const FolderPairing same = pair_folder(folder / "day2", subject, kRig, {}, {});
  EXPECT_EQ(same.trials.at(0).videos[0].filename(), "run_cam02.avi");
  EXPECT_THAT(same.notes, ElementsAre(HasSubstr("in the order 2, 1")));
  const FolderPairing other = pair_folder(folder / "day2", subject, {"friday", kRig.cameras}, {}, {});
  EXPECT_EQ(other.trials.at(0).videos[0].filename(), "run_cam01.avi");
  const FolderPairing stated = pair_folder(folder / "day3", subject, kRig, {"ap", "lat"}, {});
  EXPECT_EQ(stated.trials.at(0).videos[0].filename(), "hop_ap.avi");
  EXPECT_THAT(stated.notes, ElementsAre(HasSubstr("lat, ap, and the camera words give another")));
}

TEST(RecordingNames, SuggestsWordsAndTakesThem) {
  const Texts names{"walk_1_AP", "walk_1_lat", "walk_2_AP", "walk_2_lat"};
  EXPECT_THAT(paired(names).likely_words, ElementsAre("AP", "lat"));
  EXPECT_THAT(trials_of(paired(names, {"lat", "ap"})),
              ElementsAre("walk_1: walk_1_lat walk_1_AP", "walk_2: walk_2_lat walk_2_AP"));
  EXPECT_THAT(trials_of(paired({"1/walk2", "2/walk2", "1/walk1", "2/walk1"}, {"1", "2"})),
              ElementsAre("walk2: 1/walk2 2/walk2", "walk1: 1/walk1 2/walk1"));
  EXPECT_THAT(trials_of(paired({"walk", "run"}, {}, 1)), ElementsAre("walk: walk", "run: run"));
  for (const Texts& words : {Texts{"ap"}, {"ap", "AP"}, {"ap", "_"}})
    EXPECT_THAT(refusal([&] { paired(names, words); }), HasSubstr("for each of the 2 cameras"));
}

TEST(RecordingFolder, FindsFilesAndFoldersOfImagesAndLeavesOutWhatTheSubjectHas) {
  TemporaryFolder folder;
  for (const char* name :
       {"day2/walk/cam1/0.tif", "day2/walk/cam1/1.tif", "day2/walk/cam2/0.tif", "day2/walk/cam2/1.tif",
        "day2/run_A.AVI", "day2/run_B.AVI", "day2/old_cam1.cine", "day2/old_cam2.cine", "day2/notes.txt",
        "day2/photo.jpg", "day2/._run_A.AVI", "day2/.trash/hop_A.avi", "day2/hop_B.avi"})
    folder.write(name, "x");
#ifndef _WIN32  // Only some users may make links there.
  std::filesystem::create_directory_symlink(folder / "day2", folder / "day2/walk/loop");
#endif
  const Subject subject{
      .trials = {{"Walk", "", {folder / "day2/old_cam1.cine", folder / "day2/old_cam2.cine"}}}};

  const FolderPairing pairing = pair_folder(folder / "day2/", subject, kRig, {}, {});
  ASSERT_THAT(pairing.trials, SizeIs(2));
  EXPECT_EQ(pairing.trials[0].name, "run");
  EXPECT_EQ(pairing.trials[1].name, "day2_walk");
  EXPECT_EQ(pairing.short_name(pairing.trials[1].videos[1]), "walk/cam2");
  EXPECT_EQ(pairing.known_recordings, 2);
  EXPECT_THAT(reasons_of(pairing), ElementsAre("hop_B.avi: its trial has no recording of A"));
  EXPECT_EQ(pair_folder(folder / "day2/walk", {}, kRig, {"cam1", "cam2"}, {}).trials.front().name, "walk");
  const Subject swapped{
      .trials = {{"old", "", {folder / "day2/old_cam2.cine", folder / "day2/old_cam1.cine"}}}};
  EXPECT_EQ(pair_folder(folder / "day2", swapped, kRig, {}, {}).trials.at(1).videos[0].filename(), "cam2");
  EXPECT_THAT(refusal([&] { pair_folder(folder / "none", {}, kRig, {}, {}); }), HasSubstr("no such folder"));
}

}  // namespace
}  // namespace bonetrack::test
