#include <gmock/gmock.h>

#include "gpu/backends.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/judge.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/track.h"
#include "tests/support/program.h"

namespace bonetrack::test {
namespace {

/// A trial whose voxels are stated 3% too large, which leaves its poses unflagged until it is checked.
class WrongVoxels : public testing::Test {
 protected:
  WrongVoxels() {
    EXPECT_EQ(run_bonetrack({"synth", "-o", folder_.path(), "--frames=2", "--size=440", "--bone-count=1",
                             "--without=all"})
                  .exit_code,
              0);
    RunFiles files;
    loaded_ = open_trial(folder_ / "trial.cfg", {}, files, {});
    Vec3& size = loaded_.project.bones[0].voxel_size.value();
    size = 1.03 * size;
    loaded_.trial.bones = load_bones(loaded_.project.bones, {});
  }

  Tracked tracked(const Job& job, bool fixed_cameras = false) {
    return track_from(*device_, loaded_.trial, NamedTrack::of_poses("", read_tracks(folder_ / "truth.tra")),
                      {.fixed_cameras = fixed_cameras}, job, {.loaded = &loaded_});
  }

  TemporaryFolder folder_;
  Loaded loaded_;
  std::unique_ptr<gpu::Device> device_ = gpu::open_device({.backend = gpu::Backend::kCpu});
};

TEST_F(WrongVoxels, ARunThatIsStoppedInItsCheckIsStoppedAndFlagged) {
  std::stop_source stop;
  bool has_tracked = false;
  const auto stop_after_tracking = [&](int done, int total) {
    if (has_tracked) stop.request_stop();
    has_tracked = done == total;
  };
  const Tracked run = tracked({.on_progress = stop_after_tracking, .stop = stop.get_token()});
  EXPECT_TRUE(run.result.stopped);
  ASSERT_EQ(run.result.poses.size(), 2);
  for (const PoseReport& pose : run.result.poses)
    EXPECT_THAT(pose.quality.flag, testing::HasSubstr("did not finish"));

  const Tracked judged = judge(*device_, loaded_.trial, run.update.results, {}, {}, {});
  ASSERT_EQ(judged.record.poses.size(), 2);
  for (const PoseReport& pose : judged.record.poses) EXPECT_EQ(pose.quality.flag, kUnfinishedCheckFlag);
}

TEST_F(WrongVoxels, SlowlyTheyAreNamedUnderFixedCamerasAndJudgingKeepsTheirFlag) {
  const Tracked run = tracked({}, true);
  ASSERT_FALSE(run.record.findings.empty());
  EXPECT_EQ(run.record.findings.front().cause, "voxel-size");
  const Tracked judged = judge(*device_, loaded_.trial, run.update.results, {}, {}, {});
  ASSERT_EQ(judged.record.poses.size(), 2);
  for (const PoseReport& pose : judged.record.poses) EXPECT_EQ(pose.quality.flag, kSetupFlag);
}

TEST(Check, SlowlyAForeignBoneThatFitsInvertedImagesBetterIsStillAWrongBone) {
  const TemporaryFolder folder;
  ASSERT_EQ(
      run_bonetrack({"synth", "-o", folder / "own", "--frames=2", "--size=330", "--bone-count=1"}).exit_code,
      0);
  ASSERT_EQ(
      run_bonetrack({"synth", "-o", folder / "other", "--frames=1", "--size=330", "--seed=3"}).exit_code, 0);
  std::filesystem::copy_file(folder / "other/volumes/ulna.tif", folder / "own/volumes/radius.tif",
                             std::filesystem::copy_options::overwrite_existing);
  const std::string findings = run_bonetrack({"check", folder / "own/trial.cfg"}).out;
  EXPECT_THAT(findings, testing::StartsWith("wrong-bone"));
  EXPECT_THAT(findings, testing::Not(testing::HasSubstr("invert")));
}

}  // namespace
}  // namespace bonetrack::test
