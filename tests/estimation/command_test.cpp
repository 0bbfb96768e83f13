#include <gmock/gmock.h>

#include <thread>

#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/workflows/open.h"
#include "tests/support/patterns.h"
#include "tests/support/program.h"

namespace bonetrack::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Commands : public testing::Test {
 protected:
  Commands() {
    EXPECT_EQ(run_bonetrack({"synth", "-o", folder_.path(), "--frames=3", "--size=330", "--bone-count=1"})
                  .exit_code,
              0);
  }

  [[nodiscard]] std::string file(const std::string& name) const { return (folder_ / name).string(); }
  [[nodiscard]] std::vector<Word> tracking(std::vector<Word> flags) const {
    flags.insert(flags.begin(),
                 {"track", file("trial.cfg"), "--start", file("start.tra"), "-o", file("out.tra")});
    return flags;
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Commands, TrackWritesPosesAndAReportAndRepeatsExactly) {
  const Outcome outcome =
      run_bonetrack(tracking({"--report", file("report.json"), "--truth", file("truth.tra")}));
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("0 suspect"), HasSubstr("3 of 3 poses within")));
  EXPECT_THAT(outcome.err, HasSubstr("Using "));
  EXPECT_THAT(file_content(file("report.json")),
              ContainsRegex(R"("frame": 2, "bone": 0, "cost": 0\..*"suspect": false)"));
  const std::string first = file_content(file("out.tra"));
  EXPECT_EQ(run_bonetrack(tracking({})).exit_code, 0);
  EXPECT_EQ(file_content(file("out.tra")), first);
}

TEST_F(Commands, TrackingAPartAgainKeepsTheRestOfAProjectAndItsLockedKeys) {
  const std::string project = file("trial.bonetrack");
  std::filesystem::resize_file(file("cam2/000002.tif"), 300);
  ASSERT_EQ(
      run_bonetrack({"track", file("trial.cfg"), "--start", file("truth.tra"), "-o", project}).exit_code, 0);
  Project before = read_project(project, {});
  NamedTrack& track = before.tracks.at(0);
  EXPECT_THAT(track.bone(0).at(2).quality.flag, HasSubstr("could not be read"));
  EXPECT_TRUE(track.bone(0).at(0).quality.uncertainty);
  PoseRecord key = track.bone(0).at(1);
  key.locked = true;
  key.pose.value().translation.x += 1;
  track.edit(0).set(1, key);
  save_project(project, before, nullptr, {}, {});
  const NamedTrack saved = read_project(project, {}).tracks.at(0);
  ASSERT_EQ(run_bonetrack({"track", project, "--frames=1:1", "-o", project}).exit_code, 0);
  EXPECT_EQ(read_project(project, {}).tracks.at(0), saved);
}

TEST_F(Commands, AFileThatIsStartAndOutputKeepsItsOtherPosesAndIsNoReport) {
  const std::string poses = file("truth.tra");
  EXPECT_EQ(
      run_bonetrack({"track", file("trial.cfg"), "--start", poses, "-o", poses, "--frames=1:1"}).exit_code,
      0);
  for (const std::string& report : {poses, file("trial.cfg"), file("./out.tra")}) {
    const Outcome outcome = run_bonetrack(
        {"track", file("trial.cfg"), "--start", poses, "-o", file("out.tra"), "--report", report});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("would be lost"));
  }
  EXPECT_THAT(read_tracks(poses).at(0), AllOf(testing::SizeIs(3), testing::Each(testing::Ne(std::nullopt))));
}

TEST_F(Commands, ACorruptFirstFrameIsAnErrorOnlyIfAskedForAndAKeyOnACorruptFrameStays) {
  for (const char* frame : {"cam2/000000.tif", "cam2/000002.tif"})
    std::filesystem::resize_file(file(frame), 3000);
  EXPECT_EQ(run_bonetrack(tracking({})).exit_code, 2);
  const Outcome outcome = run_bonetrack({"track", file("trial.cfg"), "--start", file("truth.tra"), "-o",
                                         file("out.tra"), "--frames=1:2", "--keep-keys", "--method=simplex"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(read_tracks(file("out.tra")).at(0), testing::Each(testing::Ne(std::nullopt)));
}

TEST_F(Commands, SlowlyCtrlCKeepsTheFinishedFrames) {
  ASSERT_EQ(
      run_bonetrack({"synth", "-o", file("long"), "--frames=60", "--size=220", "--bone-count=1"}).exit_code,
      0);
  RunningProgram program({"track", file("long/trial.cfg"), "--start", file("long/truth.tra"), "-o",
                          file("out.tra"), "--method=pso", "--backend=cpu", "--threads=1"});
  // The first line of progress comes after some frames.
  for (int waited = 0; waited < 30000 && program.err_so_far().find("/60") == std::string::npos; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  program.interrupt();
  EXPECT_THAT(program.wait().err, HasSubstr("the finished frames are saved"));
  const Track track = read_tracks(file("out.tra")).at(0);
  EXPECT_TRUE(track.at(0));
  EXPECT_FALSE(track.at(59));
}

TEST_F(Commands, CostPrintsARowForEachPoseAndCamera) {
  for (const char* cost : {"gradient", "zncc", "ncc", "sad", "hdist"}) {
    const Outcome outcome =
        run_bonetrack({"cost", file("trial.cfg"), "--poses", file("start.tra"), "--cost", cost});
    EXPECT_THAT(outcome.out, test::is_like("frame,bone,camera,cost\n0,0,0,[0-9.]+\n0,0,1,[0-9.]+\n"))
        << cost << outcome.err;
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("9999"))) << cost;
  }
}

TEST_F(Commands, RenderWritesAnImageForEachPoseAndCamera) {
  for (const std::string image : {"overlay", "drr", "composite", "mask"}) {
    EXPECT_EQ(run_bonetrack({"render", file("trial.cfg"), "--poses", file("start.tra"), "-o", file(image),
                             "--image", image})
                  .exit_code,
              0);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(file(image)), {}), 2);
    EXPECT_THAT(file_content(file(image + "/" + image + "_camera1_00000.png")),
                testing::StartsWith("\x89PNG"));
  }
}

TEST_F(Commands, LittleDeviceMemoryGivesTheSamePosesAndTooLittleAnErrorThatNamesIt) {
  ASSERT_EQ(run_bonetrack(tracking({})).exit_code, 0);
  const std::string unlimited = file_content(file("out.tra"));
  std::filesystem::remove(file("out.tra"));
  const Outcome refused = run_bonetrack(tracking({"--device-memory=1"}));
  EXPECT_NE(refused.exit_code, 0);
  EXPECT_THAT(refused.err, HasSubstr("of 1 MiB in use"));
  EXPECT_FALSE(std::filesystem::exists(file("out.tra")));
  ASSERT_EQ(run_bonetrack(tracking({"--device-memory=64"})).exit_code, 0);
  EXPECT_EQ(file_content(file("out.tra")), unlimited);
  const Outcome classic = run_bonetrack(
      tracking({"--device-memory=24", "--method=pso", "--cost=sad", "--max-epochs=1", "--frames=0:0"}));
  EXPECT_EQ(classic.exit_code, 0) << classic.err;
}

TEST(Bench, SlowlyItTimesASkeletonFromUncompressedFiles) {
  const Outcome outcome =
      run_bonetrack({"bench", "--workload=skeleton", "--uncompressed", "--frames=2", "--repeats=1"});
  EXPECT_THAT(outcome.out, ContainsRegex("skeleton .* for 2 frames .* of 12 within limits")) << outcome.err;
}

TEST(Bench, SlowlyItPrintsJson) {
  const Outcome outcome =
      run_bonetrack({"bench", "--workload=drr", "--workload=track", "--frames=2", "--repeats=1", "--json"});
  EXPECT_THAT(
      outcome.out,
      ContainsRegex(R"("results".*"workload": "drr".*"variant".*"median_seconds".*"poses_within_limits")"))
      << outcome.err;
}

}  // namespace
}  // namespace bonetrack::test
