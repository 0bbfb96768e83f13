#include "libtracker/io/project/trial_writer.h"
#include "libtracker/io/tracks/track_report.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/run_rig.h"
#include "tests/io/examples.h"

namespace bonetrack::test {
namespace {

using testing::Not;

const Pose kTurn{rotation_from_vector({0.004, -0.002, 0.001}), {0.3, 0, -0.2}};

SharedRig rig_for(const CameraReport& second) {
  return shared_rig({{}, {kTurn, second.time_offset_frames, second}});
}

TEST(RigFindings, ASoundRigHasNoneAndIsNoLoss) {
  for (const CameraReport& second : {CameraReport{0.04, 0.001, 0.9}, CameraReport{0.7, 0.4, 0.2}}) {
    EXPECT_THAT(rig_findings(small_trial(), {{}, second}, rig_for(second)), IsEmpty());
    Warnings warnings;
    warn_of_lost_rig("out.tra", {rig_for(second)}, warnings.job);
    EXPECT_THAT(warnings.all, IsEmpty());
  }
}

TEST(RigFindings, EachFaultIsSaidOnceWithItsRemedyAndGoesThroughAReport) {
  const CameraReport second{2.02, 0.02, 3.4};
  TrackRecord record{.cameras = {{0, std::nullopt, 1.5}, second}};
  record.findings = rig_findings(small_trial(), record.cameras, rig_for(second));
  TemporaryFolder folder;
  const TrackRecord read = read_record(folder.write("report.json", format_record(record)));
  EXPECT_EQ(read.cameras, record.cameras);
  ASSERT_EQ(read.findings.size(), 2);
  const Finding& timing = read.findings[0];
  EXPECT_EQ(std::tuple(timing.cause, timing.camera, timing.bone), std::tuple("out-of-step", 1, std::nullopt));
  EXPECT_THAT(timing.text(), AllOf(HasSubstr("frames late"), HasSubstr("are corrected"),
                                   testing::EndsWith("--frame-offset 0 --frame-offset -2")));
  EXPECT_EQ(read.findings[1].cause, "calibration");
  EXPECT_THAT(read.findings[1].text(),
              AllOf(HasSubstr("3.4 pixels"), HasSubstr("motion capture"), HasSubstr("are corrected")));
  for (const Finding& finding : rig_findings(small_trial(), record.cameras, nullptr))
    EXPECT_THAT(finding.seen, HasSubstr("are not corrected"));
}

TEST(FrameOffset, PairsTheNearestImagesAndLeavesTheRestAsATimeOffset) {
  const TemporaryFolder folder;
  write_cfg_trial(folder / "trial.cfg", small_trial(), {});
  Project project = read_project(folder / "trial.cfg", {});
  project.cameras[1].frame_offset = 0.75;
  Trial trial = load_trial(project, {});
  EXPECT_EQ(trial.views[1].time_offset_frames, 0.25);
  EXPECT_EQ(trial.views[1].video->read(0)->bytes, patterned_frame(1).bytes);
  const std::vector<Finding> findings = rig_findings(trial, {{}, {-0.5, 0.01, 0}}, nullptr);
  EXPECT_THAT(findings.at(0).text(),
              AllOf(HasSubstr("early"), HasSubstr("ordinary"), testing::EndsWith("--frame-offset 1.25")));

  project.cameras[1].frame_offset = -1.5;
  Warnings warnings;
  trial = load_trial(project, warnings.job);
  EXPECT_THAT(warnings.all, Not(testing::Contains(HasSubstr("gap"))));
  EXPECT_EQ(trial.views[1].time_offset_frames, 0.5);
  EXPECT_EQ(trial.views[1].video->read(1)->bytes, patterned_frame(0).bytes);
  EXPECT_THAT(refusal([&] { std::ignore = trial.views[1].video->read(0); }), HasSubstr("starts in frame 1"));
  TrackOptions backwards{.first_frame = 2, .last_frame = 0};
  keep_to_common_frames(backwards, trial);
  EXPECT_EQ(backwards.last_frame, 1);
  project.cameras[1].frame_offset = -3;
  EXPECT_THAT(refusal([&] { load_trial(project, {}); }), HasSubstr("after another has ended"));
}

TEST(RunRig, IsHeldWhereOtherPosesStay) {
  const SharedRig rig = rig_for({0.5, 0.01, 3});
  BoneTrack bone;
  for (int frame = 0; frame < 3; ++frame) bone.put(frame, Pose{}, {}, rig);
  NamedTrack track("", {bone, bone});
  EXPECT_EQ(rig_to_hold(track, {}), std::nullopt);
  EXPECT_EQ(rig_to_hold(track, {.first_frame = 2, .last_frame = 0, .bones = {0, 1}}), std::nullopt);
  EXPECT_EQ(rig_to_hold(track, {.bones = {1}}), rig);
  EXPECT_EQ(rig_to_hold(track, {.first_frame = 1}), rig);
  track.edit(1).set_locked(2, true);
  EXPECT_EQ(rig_to_hold(track, {}), rig);
}

TEST(RunRig, StartsFromThatOfThePosesUnlessTheCamerasAreTakenAsGiven) {
  const SharedRig rig = rig_for({0.5, 0.01, 3});
  const auto chosen = [&](TrackOptions options, const std::optional<SharedRig>& held) {
    choose_rig(options, small_trial(), rig, held);
    return std::pair(options.rig, options.fixed_cameras);
  };
  EXPECT_EQ(chosen({}, std::nullopt), std::pair(*rig, false));
  EXPECT_EQ(chosen({}, rig), std::pair(*rig, true));
  EXPECT_EQ(chosen({}, SharedRig()), std::pair(Rig(), true));
  EXPECT_EQ(chosen({.fixed_cameras = true}, std::nullopt), std::pair(Rig(), true));
  EXPECT_EQ(chosen({.keep_keys = true, .fixed_cameras = true}, std::nullopt), std::pair(*rig, true));
  EXPECT_EQ(chosen({.method = Method::kSimplex}, rig), std::pair(Rig(), true));

  const TrackResult result{.rig = {{}, {kTurn, 0.5}}, .cameras = {{}, {0.5, 0.01, 3}}};
  EXPECT_TRUE(is_same_rig(rig_found(result, {}, nullptr), rig));
}

}  // namespace
}  // namespace bonetrack::test
