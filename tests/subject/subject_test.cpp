#include "libtracker/workflows/subject.h"
#include "gpu/error.h"

#include <fmt/format.h>

#include "libtracker/estimation/pieces.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/subject_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/rig.h"
#include "libtracker/workflows/held_project.h"
#include "libtracker/workflows/joints.h"
#include "libtracker/workflows/view_loader.h"
#include "tests/subject/recorded_subject.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum TrialState;

class SubjectTest : public testing::Test {
 protected:
  explicit SubjectTest(bool cropped = false) : lab({"run", "walk"}, cropped) {
    OptionValues values{{"--recordings", {lab.recordings.string()}}, {"--voxel-size", {}}};
    for (const CameraSource& camera : lab.setup.cameras)
      values["--calibration"].push_back(camera.calibration.string());
    for (const BoneSource& bone : lab.setup.bones) {
      values["--bone"].push_back(bone.file.string());
      values["--voxel-size"].push_back(voxel_size(bone));
    }
    change(values);
  }

  static std::string voxel_size(const BoneSource& bone) {
    return fmt::format("{},{},{}", bone.voxel_size->x, bone.voxel_size->y, bone.voxel_size->z);
  }

  Subject change(const OptionValues& values) {
    warnings.clear();
    return subject = change_subject(file, settings_from<SubjectSettings>(values), job).subject;
  }

  [[nodiscard]] const SubjectTrial& trial(const std::string& name) const { return find_trial(subject, name); }
  [[nodiscard]] Project project(const std::string& name) const {
    return read_snapshot(trial(name).project, {})->project;
  }
  [[nodiscard]] NamedTrack poses(const std::string& name) const { return find_track(project(name), ""); }
  [[nodiscard]] TrialStatus status(const std::string& name) const {
    return trial_status(subject, trial(name));
  }

  void edit(const std::string& name, const std::function<void(Project&)>& edit_project) const {
    Project edited = project(name);
    edit_project(edited);
    save_project(edited.file, edited, nullptr, {}, {});
  }

  /// The true poses. Of bone 1, frame 0 is locked and frame 1 accepted.
  void review(const std::string& name, const SharedRig& rig = {}) const {
    NamedTrack track("", std::vector<BoneTrack>(2));
    for (int bone = 0; bone < 2; ++bone) {
      for (int frame = 0; frame < 3; ++frame) {
        track.edit(bone).set(frame, {.pose = lab.truths.at(name)[bone][frame],
                                     .quality = {.cost = 0.1, .accepted = bone == 1 && frame == 1},
                                     .locked = bone == 1 && frame == 0,
                                     .rig = rig});
      }
    }
    edit(name, [&](Project& own) { store_track(own, "tracked", {track}); });
  }

  std::map<std::string, std::string> track(const std::vector<std::string>& names = {}) {
    std::map<std::string, std::string> failures;
    track_trials(subject, names, tools,
                 [&](const SubjectTrial& one, const auto&, const std::string& failure) {
                   if (!failure.empty()) failures[one.name] = failure;
                 });
    return failures;
  }

  RecordedSubject lab;
  fs::path file = lab.folder / "s01.subject";
  Subject subject;
  std::vector<std::string> warnings;
  Job job{.on_warning = [this](const std::string& warning) { warnings.push_back(warning); }};
  std::unique_ptr<gpu::Device> device = gpu::open_device({.backend = gpu::Backend::kCpu});
  Tools tools{job, [this]() -> gpu::Device& { return *device; }};
};

TEST(SubjectFile, KeepsEveryFieldAndRefusesWhatItWouldLose) {
  const Text text = read_text(VERSION_1_SUBJECT);
  const Subject subject = parse_subject(text, {});
  EXPECT_EQ(subject.rigs.at(0).cameras.at(1).frame_offset, -0.5);
  EXPECT_EQ(subject.bones.at(0).coordinate_system->translation.z, 40);
  EXPECT_EQ(stated_project(subject, subject.trials.at(0)).cameras[1].video.filename(), "walk01_cam2.cine");
  EXPECT_EQ(parse_subject({text.file, format_subject(subject, text.file)}, {}), subject);

  for (const auto& [old, replacement, cause] : std::vector<std::array<std::string, 3>>{
           {R"("version": 1)", R"("version": 2)", "newer Bonetrack"},
           {R"("group")", R"("mass")", "unknown field"},
           {R"("rig": "monday")", R"("rig": "friday")", "one of the rigs"},
           {R"("monday/walk01_cam1.cine", )", "", "each of the rig's 2 cameras"},
           {R"("name": "walk01")", R"("name": "../walk")", "name a file"},
           {R"("name": "tibia")", R"("name": "femur")", "name of another bone"},
           {"walk01.bonetrack", "walk01.cine", "a .bonetrack file"}}) {
    Text changed = text;
    changed.content.replace(changed.content.find(old), old.size(), replacement);
    EXPECT_THAT(refusal([&] { parse_subject(changed, {}); }), HasSubstr(cause));
  }
}

TEST_F(SubjectTest, TracksEachTrialAloneSoThatTheOrderDoesNotMatter) {
  EXPECT_EQ(status("run").state, kWaiting);
  EXPECT_THAT(track(), IsEmpty());
  const std::array first{file_content(trial("run").project), file_content(trial("walk").project)};
  for (const char* name : {"run", "walk"}) {
    EXPECT_FALSE(status(name).needs_tracking());
    const Trial loaded = load_trial(project(name), {});
    for (int bone = 0; bone < 2; ++bone)
      EXPECT_TRUE(pose_error(*poses(name).bone(bone).at(2).pose, *lab.truths[name][bone][2],
                             loaded.bones[bone].centre)
                      .within());
    EXPECT_FALSE(track_trial(subject, trial(name), tools)) << "a finished trial is tracked again";
    fs::remove(trial(name).project);
  }
  EXPECT_THAT(track({"walk", "run"}), IsEmpty());
  EXPECT_EQ(first, (std::array{file_content(trial("run").project), file_content(trial("walk").project)}));
}

TEST_F(SubjectTest, ABadTrialStopsNoOtherAndAStoppedOneKeepsNoPart) {
  std::stop_source stop;
  Tools stopping = tools;
  stopping.job = {.on_progress = [&](int, int) { stop.request_stop(); }, .stop = stop.get_token()};
  EXPECT_FALSE(track_trial(subject, trial("walk"), stopping));
  EXPECT_THAT(project("walk").tracks, IsEmpty());

  review("walk");
  edit("walk", [](Project& own) { own.tracks[0].edit(1).set(2, {}); });
  const NamedTrack before = poses("walk");
  write_file(trial("run").project, "{");
  EXPECT_THAT(track(), ElementsAre(testing::Pair("run", HasSubstr("run.bonetrack"))));
  EXPECT_EQ(file_content(trial("run").project), "{");
  EXPECT_EQ(status("run").state, kFailed);
  // Only the bone with the gap was tracked, around its locked and its accepted pose.
  EXPECT_EQ(poses("walk").bone(0), before.bone(0));
  EXPECT_EQ(poses("walk").bone(1).at(0).pose, before.bone(1).at(0).pose);
  EXPECT_EQ(poses("walk").bone(1).at(1), before.bone(1).at(1));
  EXPECT_TRUE(poses("walk").bone(1).has_key(2));

  change({{"--names", {"a,b"}}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the trial run has not followed")));
  EXPECT_THAT(bone_names(project("walk")), ElementsAre("a", "b"));
}

TEST_F(SubjectTest, OnlyAFailedDeviceStopsTheOtherTrials) {
  tools.device = []() -> gpu::Device& { throw gpu::DeviceError("it is lost"); };
  EXPECT_THROW(track(), gpu::DeviceError);
  tools.device = [this, calls = std::make_shared<int>()]() -> gpu::Device& {
    if ((*calls)++ == 0) throw std::bad_alloc();
    return *device;
  };
  EXPECT_THAT(track(), ElementsAre(testing::Pair("run", HasSubstr("not enough memory"))));
  EXPECT_FALSE(status("walk").needs_tracking());
}

TEST_F(SubjectTest, TrialsKeepTheirWorkWhenBonesAreRenamedDroppedOrAdded) {
  review("run");
  const NamedTrack before = poses("run");
  change({{"--names", {"second,first"}}});
  EXPECT_THAT(bone_names(project("run")), ElementsAre("second", "first"));
  EXPECT_EQ(poses("run"), before);

  change({{"--drop-bone", {"second"}}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("whose poses are kept in run.old.bonetrack")));
  EXPECT_EQ(poses("run").bone(0), before.bone(1));
  EXPECT_EQ(status("run").state, kDone);
  EXPECT_EQ(read_project(lab.folder / "s01_trials/run.old.bonetrack", {}).tracks.at(0), before);

  const BoneSource& dropped = lab.setup.bones[0];
  change({{"--bone", {dropped.file.string()}},
          {"--voxel-size", {voxel_size(dropped)}},
          {"--names", {"first,other"}}});
  EXPECT_THAT(bone_names(project("run")), ElementsAre("first", "other"));
  EXPECT_EQ(project("run").bones[1].file.filename(), dropped.file.filename());
  EXPECT_EQ(poses("run").bone(0), before.bone(1));
  EXPECT_EQ(status("run").state, kWaiting);
  EXPECT_THAT(status("run").own_settings, IsEmpty());
}

TEST_F(SubjectTest, ABoneThatOneTrialHasDroppedStaysOutOfItUntilItIsReset) {
  edit("run", [](Project& own) { own = reordered(own, {1}, {}); });
  change({{"--names", {"a,b"}}});
  EXPECT_THAT(bone_names(project("run")), ElementsAre("b"));
  change({{"--reset-trial", {"run"}}});
  EXPECT_THAT(bone_names(project("run")), ElementsAre("a", "b"));
}

TEST_F(SubjectTest, AChangeThatWasCutOffCanBeMadeAgain) {
  review("run");
  const NamedTrack before = poses("run");
  for (const OptionValues& values :
       {OptionValues{{"--names", {"second,first"}}}, {{"--drop-bone", {"second"}}}}) {
    const std::string old_subject = file_content(file);
    const std::string old_walk = file_content(trial("walk").project);
    change(values);
    write_file(file, old_subject);
    write_file(trial("walk").project, old_walk);
    change(values);
    EXPECT_THAT(status("run").own_settings, IsEmpty());
    EXPECT_THAT(status("walk").own_settings, IsEmpty());
  }
  EXPECT_EQ(poses("run").bone(0), before.bone(1));
}

TEST_F(SubjectTest, AChangedRigFlagsThePosesAndLeavesWhatATrialHasOfItsOwn) {
  edit("run", [](Project& own) {
    own.cameras[0].invert = false;
    own.cameras[1].frame_offset = 0.25;
  });
  review("run");
  EXPECT_THAT(status("run").own_settings, ElementsAre("camera 0"));
  change({{"--move-camera", {"1:0,0,0,0,0.2,0"}}, {"--frame-offset", {"0", "0.5"}}});
  EXPECT_EQ(project("run").cameras[1].move[4], 0.2);
  EXPECT_EQ(project("run").cameras[0].invert, false);
  EXPECT_EQ(project("run").cameras[1].frame_offset, 0.25);
  EXPECT_EQ(project("walk").cameras[1].frame_offset, 0.5);
  EXPECT_EQ(status("run").state, kOutdated);
  EXPECT_EQ(status("run").suspect_poses, 6);
  EXPECT_TRUE(poses("run").bone(1).is_locked(0));
  EXPECT_EQ(poses("run").poses(), lab.truths["run"]);

  change({{"--reset-trial", {"run"}}});
  EXPECT_THAT(status("run").own_settings, IsEmpty());
  EXPECT_EQ(poses("run").poses(), lab.truths["run"]);
}

TEST_F(SubjectTest, ASavedCorrectionStartsTheOthersAndLeavesEveryPoseWhereItIsDrawn) {
  const CameraCorrection found{pose_from_six({0.3, 0, 0, 0, 0.1, 0}), 0.5, {0.5, 0.02, 3}};
  review("run", shared_rig({{}, found}));
  review("walk");
  const Camera given = calibration_of(project("run").cameras[1]).camera;
  change({{"--correction-from", {"run"}}});
  EXPECT_EQ(subject.rigs[0].cameras[1].frame_offset, -0.5);

  for (const auto& [name, wanted] : {std::pair("run", found), {"walk", CameraCorrection{}}}) {
    const CameraSource source = project(name).cameras[1];
    const CameraCorrection rest = correction_of(rig_of(poses(name)), 1);
    EXPECT_TRUE(pose_error(calibration_of(source).camera.camera_from_world,
                           corrected(given, found).camera_from_world, {})
                    .within(1e-6, 1e-4));
    EXPECT_TRUE(pose_error(corrected(calibration_of(source).camera, rest).camera_from_world,
                           corrected(given, wanted).camera_from_world, {})
                    .within(1e-6, 1e-4));
    EXPECT_DOUBLE_EQ(rest.time_offset_frames - source.frame_offset, wanted.time_offset_frames);
    EXPECT_EQ(status(name).state, kDone);
    EXPECT_TRUE(poses(name).bone(1).at(1).quality.accepted);
  }
  const Subject once = subject;
  EXPECT_EQ(change({{"--correction-from", {"run"}}}), once);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no correction that the rig lacks")));
}

TEST_F(SubjectTest, ArrangementsAndCoordinateSystemsReachTheTrialsAndTheirSiblings) {
  EXPECT_THAT(refusal([&] { change({{"--arrangement-from", {"run"}}}); }), HasSubstr("track it first"));
  review("run");
  edit("run", [](Project& own) { own.tracks[0].edit(0).set_quality(0, {.flag = "lost"}); });
  EXPECT_THAT(refusal([&] { change({{"--arrangement-from", {"run:0"}}}); }), HasSubstr("frame 0 has fewer"));
  change({{"--arrangement-from", {"run"}}, {"--coordinate-system", {"first=inertia", "second=inertia"}}});
  const Tracks& truth = lab.truths["run"];
  const std::vector<BoneSource> bones = project("walk").bones;
  EXPECT_TRUE(pose_error(inverse(*bones[0].arrangement) * *bones[1].arrangement,
                         inverse(*truth[0][1]) * *truth[1][1], {})
                  .within(1e-6, 1e-4));
  EXPECT_EQ(status("run").suspect_poses, 1);

  RunFiles files;
  const Loaded sibling =
      create_project(lab.folder / "sibling.bonetrack",
                     {.from = trial("run").project, .videos = trial("walk").videos}, files, {});
  EXPECT_THAT(own_settings(read_project(sibling.project.file, {}), stated_project(subject, trial("walk"))),
              IsEmpty());

  const auto angles = [&](const std::optional<std::string>& name) {
    return joint_motion(sibling, poses("run"), {}, {.coordinate_systems = {name, name}}, files, {})
        .curves[0]
        .values[1];
  };
  EXPECT_NEAR(angles({}), angles("inertia"), 1e-6);
  EXPECT_GT(std::abs(angles({}) - angles("bone")), 1);

  change({{"--arrangement-from", {"none"}}, {"--coordinate-system", {"second=bone"}}});
  EXPECT_FALSE(project("walk").bones[1].arrangement || project("walk").bones[1].coordinate_system);
}

TEST_F(SubjectTest, HasSeveralRigsAndKeepsTheProjectOfATrialThatIsLeftOut) {
  review("run");
  const SubjectTrial run = trial("run");
  change({{"--drop-trial", {"run"}}});
  change({{"--rig", {"friday"}},
          {"--calibration",
           {lab.setup.cameras[1].calibration.string(), lab.setup.cameras[0].calibration.string()}}});
  const OptionValues folder{{"--recordings", {lab.recordings.string()}}};
  EXPECT_THAT(refusal([&] { change(folder); }), HasSubstr("the rigs main, friday"));
  change({{"--recordings", {lab.recordings.string()}}, {"--rig", {"main"}}});
  EXPECT_EQ(trial("run"), run);
  EXPECT_EQ(status("run").state, kDone);

  change({{"--trial", {"walk"}},
          {"--rig", {"friday"}},
          {"--video", {run.videos[1].string(), run.videos[0].string()}}});
  EXPECT_TRUE(is_same_file(project("walk").cameras[0].calibration, lab.setup.cameras[1].calibration));
  EXPECT_TRUE(is_same_file(project("walk").cameras[0].video, run.videos[1]));
}

TEST_F(SubjectTest, FindsRecordingsThatHaveMovedAndOutlivesThoseThatAreGone) {
  review("run");
  fs::create_directories(lab.folder / "archive");
  fs::rename(lab.recordings, lab.folder / "archive/recordings");
  EXPECT_EQ(status("run").state, kDone);
  EXPECT_THAT(status("walk").message, HasSubstr("no such file or folder"));
  change({{"--relink", {(lab.folder / "archive").string()}}});
  EXPECT_EQ(status("run").state, kDone);
  EXPECT_EQ(status("walk").state, kWaiting);
}

TEST_F(SubjectTest, WhatIsSavedWhileATrialIsTrackedStays) {
  review("run");
  edit("run", [](Project& own) {
    for (const int bone : {0, 1}) own.tracks[0].edit(bone).set(2, {});
  });
  const Pose corrected = Pose{.translation = {3, 0, 0}} * *lab.truths["run"][0][0];
  tools.device = [&]() -> gpu::Device& {
    edit("run", [&](Project& own) {
      own.tracks[0].edit(0).set(0, {.pose = corrected, .quality = {.accepted = true}});
      own.tracks[0].edit(0).put(1, corrected);
      own.tracks[0].edit(1).set(2, {.quality = {.accepted = true}});
    });
    return *device;
  };
  EXPECT_THAT(track({"run"}), IsEmpty());
  const NamedTrack after = poses("run");
  for (const int frame : {0, 1})
    EXPECT_TRUE(pose_error(*after.bone(0).at(frame).pose, corrected, {}).within(1e-4, 1e-4)) << frame;
  EXPECT_TRUE(after.bone(0).at(0).quality.accepted);
  EXPECT_THAT(after.bone(0).at(1).quality.flag, HasSubstr("set while the trial was being tracked"));
  EXPECT_TRUE(after.bone(0).has_key(2));
  EXPECT_FALSE(after.bone(1).has_key(2));
  EXPECT_THAT(warnings, Contains(HasSubstr("3 poses were edited during the run")));
}

TEST_F(SubjectTest, AFrameThatIsAcceptedWithoutAPoseIsSettledUntilAnInputChanges) {
  review("run");
  edit("run", [](Project& own) { own.tracks[0].edit(0).set(2, {.quality = {.flag = "not found"}}); });
  EXPECT_EQ(status("run").state, kReview);
  edit("run", [](Project& own) { accept_poses(own.tracks[0], {}); });
  EXPECT_EQ(status("run").state, kDone);
  EXPECT_EQ(status("run").poses, 5);
  EXPECT_FALSE(track_trial(subject, trial("run"), tools));
  change({{"--move-camera", {"1:0,0,0,0,0.2,0"}}});
  EXPECT_TRUE(poses("run").bone(0).at(2).quality.unchecked());
}

TEST_F(SubjectTest, TheResultDependsNeitherOnItsNameNorOnWhatIsShowing) {
  const auto add = [&](const std::string& name, const Tracks& tracks, const PoseSettings& settings) {
    edit("run", [&](Project& own) {
      store_track(own, name, {NamedTrack::of_poses("", tracks, shared_settings(settings))});
    });
    return result_track_of(project("run"));
  };
  const Tracks& truth = lab.truths["run"];
  EXPECT_EQ(add("markers", truth, {{"imported", "markers.tra"}}), "tracked");
  EXPECT_EQ(add("Main", {{truth[0][0]}, {}}, {{"method", "hand"}}), "Main");
  EXPECT_EQ(add("reviewed", truth, {{"method", "auto"}}), "reviewed");
  EXPECT_EQ(status("run").state, kDone);
  EXPECT_EQ(add("tracked", truth, {{"method", "auto"}}), "tracked");
  edit("run", [](Project& own) { own.current_track = "Main"; });
  EXPECT_EQ(status("run").state, kDone);
  EXPECT_THAT(remarks_on(status("run")), HasSubstr("the track 'tracked'"));
}

TEST_F(SubjectTest, ATrialThatComesBackFollowsWhatItHasMissed) {
  review("run");
  const NamedTrack before = poses("run");
  const OptionValues folder{{"--recordings", {lab.recordings.string()}}};
  change({{"--drop-trial", {"run"}}});
  change({{"--drop-bone", {"first"}}});
  change(folder);
  EXPECT_THAT(warnings, Contains(HasSubstr("differed from the subject in the list of bones")));
  EXPECT_THAT(bone_names(project("run")), ElementsAre("second"));
  EXPECT_EQ(poses("run").bone(0), before.bone(1));

  change({{"--drop-trial", {"run"}}});
  change({{"--move-camera", {"1:0,0,0,0,0.2,0"}}, {"--frame-offset", {"1", "1"}}});
  change(folder);
  EXPECT_EQ(status("run").state, kOutdated);
  EXPECT_THAT(status("run").own_settings, IsEmpty());
  EXPECT_THAT(warnings, Contains(HasSubstr("keeps its frame offsets of 0, 0, and the rig has 1, 1")));
}

TEST_F(SubjectTest, FrameOffsetsReachTheRigOrAreToldOf) {
  Project own = project("run");
  for (CameraSource& camera : own.cameras) camera.frame_offset = 1;
  take_setup(file, own, "", "", job);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("frame offset of 1 stays this trial's own")));
  EXPECT_EQ(project("walk").cameras[1].frame_offset, 0);
  take_setup(file, own, "", "", job, OffsetsFor::kRig);
  EXPECT_EQ(project("walk").cameras[1].frame_offset, 1);
}

TEST_F(SubjectTest, CamerasThatComeWithNewTrialsChangeNoEarlierOneUnasked) {
  const fs::path friday = lab.folder / "friday";
  fs::copy(lab.recordings, friday, fs::copy_options::recursive);
  OptionValues values{{"--recordings", {friday.string()}}};
  for (const CameraSource& camera : lab.setup.cameras) {
    fs::copy_file(camera.calibration, friday / camera.calibration.filename());
    values["--calibration"].push_back((friday / camera.calibration.filename()).string());
  }
  Project other = project("run");
  other.cameras[0].video = friday / "run/cam1";
  other.cameras[0].move[0] = 3;
  save_project(lab.folder / "other.bonetrack", other, nullptr, {}, {});
  const std::string before = file_content(file) + file_content(trial("run").project);
  for (const OptionValues& forgetful : {values,
                                        {{"--recordings", {friday.string()}}, {"--frame-offset", {"1", "1"}}},
                                        {{"--from", {(lab.folder / "other.bonetrack").string()}}}})
    EXPECT_THAT(refusal([&] { change(forgetful); }), HasSubstr("--rig NAME"));
  EXPECT_EQ(file_content(file) + file_content(trial("run").project), before);
  values["--rig"] = {"main"};
  EXPECT_EQ(change(values).trials.size(), 4);
}

TEST_F(SubjectTest, SwappedVideosAreNamedAsSuchAndCanBeSwappedBack) {
  change({{"--recordings", {lab.recordings.string()}}, {"--cameras", {"cam2,cam1"}}});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cam1.txt goes with the video run/cam2")));
  EXPECT_EQ(project("walk").cameras[0].video, lab.recordings / "walk/cam2") << "with no .. in it";
  EXPECT_THAT(track({"run"}), ElementsAre(testing::Pair("run", HasSubstr("exchange their videos"))));
  EXPECT_THAT(warnings, Contains(HasSubstr("s01.subject --trial run --video " +
                                           utf8_from_path(lab.recordings / "run/cam1"))));

  change({{"--recordings", {lab.recordings.string()}}, {"--cameras", {"cam1,cam2"}}});
  EXPECT_THAT(track({"run"}), IsEmpty());
  const std::string video = trial("run").videos[0].string();
  EXPECT_THAT(refusal([&] { change({{"--trial", {"x"}}, {"--video", {video, video}}}); }),
              HasSubstr("two cameras"));
  EXPECT_THAT(
      refusal([&] { change({{"--trial", {"Run"}}, {"--video", {video, trial("run").videos[1].string()}}}); }),
      HasSubstr("it has a trial run,"));
}

TEST(Arrangement, TakesThePlaceOfTheCtAndUnlistedBoneGoesWithItsNeighbour) {
  Trial trial = limb({.frames = 1}).trial;
  trial.bones.pop_back();
  const Plan plan = make_plan(trial, {}, {});
  const Pieces scanned = pieces_of(trial, plan);
  ASSERT_THAT(scanned.unreported, testing::Not(IsEmpty()));
  for (const Bone& piece : scanned.trial.bones) EXPECT_EQ(ct_from_bone(piece), Pose{});

  const Pose bent = moved({}, trial.bones[1].centre, {{0, 0, -25}, {0.5, 0, 0}});
  trial.bones[0].arrangement = Pose{};
  trial.bones[1].arrangement = bent;
  const Pieces arranged = pieces_of(trial, plan);
  ASSERT_EQ(arranged.bodies.size(), 1);
  EXPECT_EQ(arranged.bodies[0].pieces, scanned.bodies[0].pieces);
  for (const int piece : {1, arranged.unreported.front()})
    EXPECT_TRUE(pose_error(ct_from_bone(arranged.trial.bones[piece]), bent, {}).within(1e-6, 1e-4)) << piece;
}

class CroppedSubject : public SubjectTest {
 protected:
  CroppedSubject() : SubjectTest(true) {}
};

TEST_F(CroppedSubject, AnArrangementJoinsTheVolumesIntoOneBody) {
  const auto bodies = [&] {
    const Trial walk = load_trial(project("walk"), {});
    return pieces_of(walk, make_plan(walk, {}, {})).bodies.size();
  };
  EXPECT_EQ(bodies(), 0);
  review("run");
  change({{"--arrangement-from", {"run"}}});
  EXPECT_EQ(bodies(), 1);
  EXPECT_THAT(track({"walk"}), IsEmpty());
  const Trial walk = load_trial(project("walk"), {});
  for (int bone = 0; bone < 2; ++bone)
    EXPECT_TRUE(pose_error(*poses("walk").bone(bone).at(2).pose, *lab.truths["walk"][bone][2],
                           walk.bones[bone].centre)
                    .within());
}

}  // namespace
}  // namespace bonetrack::test
