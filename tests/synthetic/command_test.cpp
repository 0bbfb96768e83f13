#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "libtracker/base/error.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/volumes/tiff_axes.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "tests/support/program.h"

namespace bonetrack {
namespace {

using testing::HasSubstr;

class SynthCommand : public testing::Test {
 protected:
  test::Outcome synth(const std::string& name, std::vector<test::Word> words) {
    words.insert(words.begin(), {"synth", "--size", "96", "-o", folder / name});
    return test::run_bonetrack(words);
  }

  test::TemporaryFolder folder;
};

TEST_F(SynthCommand, APawHasThirtyBones) {
  ASSERT_EQ(synth("paw", {"--paw", "--frames", "1", "--cropped"}).exit_code, 0);
  EXPECT_EQ(load_trial(folder / "paw/trial.cfg", {}).bones.size(), 30);
  EXPECT_THAT(synth("both", {"--paw", "--limb"}).err, HasSubstr("--limb and --paw"));
}

TEST_F(SynthCommand, WritesWhatTheLibraryMakes) {
  ASSERT_EQ(synth("a", {"--frames", "3", "--seed", "4", "--preset", "hard"}).exit_code, 0);
  SynthOptions options = SynthOptions::hard();
  options.seed = 4;
  options.size = 96;
  options.motion.frames = 3;
  const SyntheticTrial made = synthesize(procedural_model(3, 2, 4), options);
  const Trial trial = load_trial(folder / "a/trial.cfg", {});
  ASSERT_EQ(trial.frame_count(), 3);
  EXPECT_EQ(trial.views[1].video->read(2)->bytes, made.trial.views[1].video->read(2)->bytes);
  EXPECT_EQ(trial.bones[2].volume->voxels, made.trial.bones[2].volume->voxels);
  EXPECT_LT(norm(trial.bones[2].centre - made.trial.bones[2].centre), 1e-6);
  const Tracks truth = read_tracks(folder / "a/truth.tra");
  EXPECT_TRUE(pose_error(truth[2][2].value(), made.truth[2][2].value(), {}).within(1e-6, 1e-5));
  EXPECT_EQ(read_tracks(folder / "a/start.tra")[1], (Track{truth[1][0], std::nullopt, std::nullopt}));
}

TEST_F(SynthCommand, TakesBonesFromATrialButNeverReplacesThatTrial) {
  ASSERT_EQ(synth("a", {"--frames", "1", "--cameras", "3"}).exit_code, 0);
  const std::vector<test::Word> from{
      "--frames", "2",   "--from", folder / "a/trial.cfg", "--poses", folder / "a/truth.tra",
      "--bones",  "ulna"};
  ASSERT_EQ(synth("b", from).exit_code, 0);
  const Trial trial = load_trial(folder / "b/trial.cfg", {});
  EXPECT_EQ(trial.views.size(), 3U);
  EXPECT_THAT(trial.bones, testing::ElementsAre(testing::Field(&Bone::name, "ulna")));
  EXPECT_THAT(synth("a", from).err, HasSubstr("its own source"));
}

TEST_F(SynthCommand, ReplacesOnlyItsOwnFiles) {
  const auto precious = folder.write("a/start.tra", "a day's work");
  const test::Outcome refused = synth("a", {});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.err, HasSubstr("start.tra: synth did not make this"));
  EXPECT_EQ(test::file_content(precious), "a day's work");

  const auto notes = folder.write("b/notes.txt", "mine");
  ASSERT_EQ(synth("b", {"--frames", "3", "--without", "all"}).exit_code, 0);
  ASSERT_EQ(synth("b", {"--frames", "2", "--without", "all", "--with", "blur,gamma"}).exit_code, 0);
  EXPECT_EQ(load_trial(folder / "b/trial.cfg", {}).frame_count(), 2);
  EXPECT_EQ(test::file_content(notes), "mine");
}

TEST_F(SynthCommand, ABadRequestWritesNothing) {
  const std::vector<std::pair<std::vector<test::Word>, std::string>> cases{
      {{"--without", "fog"}, "no disturbance 'fog'"},
      {{"--from", "a.cfg"}, "--poses"},
      {{"--from", "absent.cfg", "--poses", "a.tra"}, "absent.cfg"},
      {{"--dose", "0"}, "--dose"},
      {{"--placement", "leaving"}, "add frames or speed"}};
  for (const auto& [words, message] : cases) {
    const test::Outcome outcome = synth("a", words);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(folder / "a"));
  }
}

TEST_F(SynthCommand, AnInterruptedRunLeavesNoTrial) {
  test::RunningProgram program({"synth", "--size", "96", "--frames", "3000", "-o", folder / "a"});
  for (int wait = 0; wait < 6000 && !std::filesystem::exists(folder / "a/cam1"); ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  program.interrupt();
  EXPECT_EQ(program.wait().exit_code, 130);
  EXPECT_FALSE(std::filesystem::exists(folder / "a/trial.cfg"));
}

TEST(TiffFrame, AnObliqueScanOfEitherHandednessStaysInPlace) {
  const Pose pose = pose_from_six({5, 6, 7, 80, -20, 10});
  for (const double page_mm : {2.0, -2.0}) {
    const Affine grid{rotation_from_vector({0.3, 1, -2}) * diagonal({0.5, 0.7, page_mm}), {90, -40, 3}};
    const Bone before =
        make_bone("talus", {.size = {2, 1, 3}, .voxels = {1, 2, 3, 4, 0, 6}, .bone_from_voxel = grid});
    Bone bone = before;
    Pose after = pose;
    move_to_tiff_axes(bone, after);
    EXPECT_EQ(bone.volume->bone_from_voxel, tiff_bone_from_voxel(1, voxel_size(*before.volume)));
    EXPECT_LT(norm(after * bone.centre - pose * before.centre), 1e-9);
    const Vec3 world = pose * (grid * Vec3{1, 0, 2});
    EXPECT_NEAR(sample(*bone.volume, inverse(bone.volume->bone_from_voxel) * (inverse(after) * world)), 6,
                1e-6);
  }
}

TEST(TiffFrame, AShearedScanIsRefused) {
  const Affine grid{from_rows({1, 0, 0}, {0, 1, 0.2}, {0, 0, 1}), {}};
  Bone bone = make_bone("talus", {.size = {1, 1, 1}, .voxels = {1}, .bone_from_voxel = grid});
  Pose pose;
  EXPECT_THROW(move_to_tiff_axes(bone, pose), InputError);
}

}  // namespace
}  // namespace bonetrack
