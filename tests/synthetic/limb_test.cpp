#include <gmock/gmock.h>

#include "libtracker/io/tracks/track_file.h"
#include "libtracker/io/volumes/tiff_volume.h"
#include "libtracker/synthetic/articulation.h"
#include "libtracker/synthetic/flesh.h"
#include "libtracker/synthetic/limb_files.h"
#include "libtracker/synthetic/radiograph.h"
#include "libtracker/workflows/open.h"
#include "tests/support/program.h"

namespace bonetrack {
namespace {

using namespace synthetic;
using testing::HasSubstr;

constexpr double kVoxelMm = 3;

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const double share = std::clamp(dot(point - from, to - from) / dot(to - from, to - from), 0.0, 1.0);
  return norm(point - from - share * (to - from));
}

/// A shaft that the first page cuts, a second bone bent away from it in the plane of rows and pages, and a
/// small one beyond that.
LabelledCt phantom() {
  struct Rod {
    Vec3 from;
    Vec3 to;
    double radius;
  };
  constexpr std::array<Rod, 3> kRods{
      {{{10, 10, -5}, {10, 10, 22}, 4}, {{10, 12, 29}, {10, 22, 36}, 3}, {{10, 27, 39}, {10, 29, 40}, 2.2}}};
  LabelledCt source{.ct = {.size = {21, 40, 50}}, .names = {"shaft", "middle", "tip"}};
  source.ct.bone_from_voxel = tiff_bone_from_voxel(40, {kVoxelMm, kVoxelMm, kVoxelMm});
  for_each_voxel(source.ct, whole(source.ct), [&](const VoxelIndex& at, std::size_t) {
    std::uint16_t& value = source.ct.voxels.emplace_back(0);
    std::uint16_t& label = source.labels.emplace_back(0);
    for (int bone = 0; bone < 3; ++bone) {
      const double outside =
          distance_to_segment(position(at), kRods[bone].from, kRods[bone].to) - kRods[bone].radius;
      if (outside < 0) label = static_cast<std::uint16_t>(bone + 1);
      if (outside < 4) value = label != 0 ? 2200 : 950;
    }
  });
  return source;
}

LimbOptions small() {
  return {.frames = 4, .size = 96};
}

std::vector<std::uint8_t> image(const Trial& trial, int view, int frame) {
  return trial.views[view].video->read(frame)->bytes;
}

double mean_difference(const std::vector<std::uint8_t>& a, const std::vector<std::uint8_t>& b) {
  double sum = 0;
  for (std::size_t pixel = 0; pixel < a.size(); ++pixel) sum += std::abs(a[pixel] - b[pixel]);
  return sum / static_cast<double>(a.size());
}

TEST(Limb, FindsItsJointsFromShapes) {
  const LabelledCt source = phantom();
  const Articulation tree = articulate(source, {});
  EXPECT_EQ(tree.order, (std::vector{0, 1, 2}));
  EXPECT_EQ(tree.bones[2].parent, 1);
  EXPECT_EQ(tree.main_bone, 1);
  EXPECT_GT(std::abs(tree.main_axis.x), 0.99);
  EXPECT_LT(norm(tree.bones[1].pivot - source.ct.bone_from_voxel * Vec3{10, 11, 26}), 5 * kVoxelMm);
  EXPECT_EQ(articulate(source, std::array{2, 1}).order, (std::vector{2, 1, 0}));
}

TEST(Limb, BendsItsMainJointThroughTheGivenAngles) {
  const Tracks truth =
      synthesize_limb(phantom(), {.frames = 75, .size = 16, .swing_degrees = 30, .bend_degrees = 50})
          .made.truth;
  std::vector<double> angles;
  for (int frame = 0; frame < 75; ++frame)
    angles.push_back(pose_error(truth[0][frame].value(), truth[1][frame].value(), {}).degrees);
  EXPECT_NEAR(std::ranges::min(angles), 20, 1);
  EXPECT_NEAR(std::ranges::max(angles), 80, 1);
}

TEST(Limb, DrawsEachBoneAtItsTruePose) {
  // A bone is told from the flesh by what changes when it alone is made denser.
  LabelledCt denser = phantom();
  for (std::size_t index = 0; index < denser.labels.size(); ++index) {
    if (denser.labels[index] == 3) denser.ct.voxels[index] += 300;
  }
  const LimbOptions options{.frames = 4, .size = 256, .dose = 1000};
  const SyntheticTrial made = synthesize_limb(phantom(), options).made;
  const Trial other = synthesize_limb(denser, options).made.trial;
  for (int view = 0; view < 2; ++view) {
    const auto light = made.trial.views[view].video->read(3);
    const auto dark = other.views[view].video->read(3);
    Vec3 sum;
    for (int y = 0; y < 256; ++y) {
      for (int x = 0; x < 256; ++x) {
        if (light->at(x, y) > dark->at(x, y) + 1)
          sum += std::log(1.0 * light->at(x, y) / dark->at(x, y)) * Vec3{1.0 * x, 1.0 * y, 1};
      }
    }
    const Vec2 expected =
        project(made.trial.views[view].camera, made.truth[2][3].value() * made.trial.bones[2].centre);
    EXPECT_LT(std::hypot(sum.x / sum.z - expected.x, sum.y / sum.z - expected.y), 0.5) << view;
  }
}

TEST(Limb, DrawsUnlistedBonesAndKeepsThemInAShorterCt) {
  LimbOptions options = small();
  options.bones = {1, 0};
  const LimbTrial limb = synthesize_limb(phantom(), options);
  EXPECT_EQ(limb.scan.names, (std::vector<std::string>{"middle", "shaft"}));
  EXPECT_EQ(std::ranges::max(limb.scan.labels), 2);
  EXPECT_LT(limb.scan.ct.size[2], 41);
  int unlisted = 0;
  for (std::size_t index = 0; index < limb.scan.labels.size(); ++index)
    unlisted += limb.scan.labels[index] == 0 && limb.scan.ct.voxels[index] > 900 ? 1 : 0;
  EXPECT_GT(unlisted, 10);

  LabelledCt without = phantom();
  for (std::size_t index = 0; index < without.labels.size(); ++index) {
    if (without.labels[index] == 3) without.ct.voxels[index] = 1030;
  }
  EXPECT_NE(image(limb.made.trial, 0, 0), image(synthesize_limb(without, options).made.trial, 0, 0));
}

TEST(Limb, ALateCameraShowsALaterMoment) {
  LimbOptions options = LimbOptions::fast();
  options.size = 96;
  options.dose = 1000;
  const SyntheticTrial prompt = synthesize_limb(phantom(), options).made;
  options.late_frames = 2;
  const SyntheticTrial late = synthesize_limb(phantom(), options).made;
  EXPECT_EQ(late.truth, prompt.truth);
  EXPECT_EQ(image(late.trial, 0, 1), image(prompt.trial, 0, 1));
  // Flicker changes the brightness, so only the shadow's outline is compared.
  const auto shadow = [](std::vector<std::uint8_t> greys) {
    for (std::uint8_t& grey : greys) grey = grey < 170 ? 1 : 0;
    return greys;
  };
  const auto from = [&](int frame) {
    return mean_difference(shadow(image(late.trial, 1, 1)), shadow(image(prompt.trial, 1, frame)));
  };
  EXPECT_LT(from(3), std::min(from(2), from(4)) / 3);
}

TEST(Limb, AFaultyCalibrationIsRotatedAboutItsSource) {
  LimbOptions options = small();
  const Trial sound = synthesize_limb(phantom(), options).made.trial;
  options.calibration_error_degrees = 0.3;
  const Trial faulty = synthesize_limb(phantom(), options).made.trial;
  std::vector<double> angles;
  for (int view = 0; view < 2; ++view) {
    const Camera& a = sound.views[view].camera;
    const Camera& b = faulty.views[view].camera;
    EXPECT_LT(norm(source_position(a) - source_position(b)), 1e-9);
    EXPECT_EQ(image(sound, view, 0), image(faulty, view, 0));
    angles.push_back(pose_error(a.camera_from_world, b.camera_from_world, {}).degrees);
  }
  EXPECT_THAT(angles,
              testing::UnorderedElementsAre(testing::DoubleNear(0, 1e-5), testing::DoubleNear(0.3, 1e-5)));
}

TEST(Limb, ScalesEveryLength) {
  LimbOptions options = small();
  const SyntheticTrial plain = synthesize_limb(phantom(), options).made;
  options.scale = 0.2;
  const SyntheticTrial fifth = synthesize_limb(phantom(), options).made;
  EXPECT_LT(mean_difference(image(plain.trial, 1, 2), image(fifth.trial, 1, 2)), 0.001);
  const Vec3 big = plain.truth[1][2].value() * plain.trial.bones[1].centre;
  const Vec3 little = fifth.truth[1][2].value() * fifth.trial.bones[1].centre;
  EXPECT_LT(norm(0.2 * big - little), 1e-9);
  EXPECT_NEAR(project(plain.trial.views[1].camera, big).x, project(fifth.trial.views[1].camera, little).x,
              1e-9);
}

TEST(Limb, FleshHasItsThicknessAndMovesNoFurtherThanItsWarp) {
  LabelledCt cube{.ct = {.size = {40, 40, 40}, .bone_from_voxel = {.offset = {-19.5, -19.5, -19.5}}}};
  cube.ct.voxels.assign(cube.ct.index(0, 0, 40), kWaterValue);
  const Articulation tree{.bones = {{.points = {Vec3{}}, .volume_mm3 = 1}}, .order = {0}};
  const Camera camera{201, 201, from_rows({2000, 0, 100}, {0, 2000, 100}, {0, 0, 1}), {{}, {0, 0, 1000}}};
  const auto thickness = [&](double warp_mm) {
    return Flesh(cube.ct, tree, {.warp_mm = warp_mm, .wobble_mm = 0})
        .thickness(camera, std::array{Pose{}}, 0);
  };
  const Image still = thickness(0);
  for (int x = 80; x < 120; ++x) EXPECT_NEAR(still.at(x, 100), 40, 0.4);
  const Image warped = thickness(10);
  EXPECT_NE(warped.values, still.values);
  for (int y = 0; y < 201; ++y) EXPECT_EQ(warped.at(30, y) + warped.at(170, y), 0);
}

TEST(Limb, NoiseIsThatOfTheCountedPhotons) {
  Image light = Image::zeros(256, 256);
  std::ranges::fill(light.values, 0.25F);
  const Frame frame = PhotonCounter(256, 900, 1, Random(1)).record(light, Random(2));
  double sum = 0;
  double squares = 0;
  for (int pixel = 0; pixel < 2500; ++pixel) {
    const double counted = std::pow(frame.at(103 + pixel % 50, 103 + pixel / 50), 1 / 0.7);
    sum += counted / 2500;
    squares += counted * counted / 2500;
  }
  EXPECT_NEAR(std::sqrt(squares - sum * sum) / sum, 1 / std::sqrt(0.25 * 900), 0.004);
}

class LimbCommand : public testing::Test {
 protected:
  LimbCommand() {
    const LabelledCt source = phantom();
    write_tiff_volume(folder / "ct.tif", source.ct);
    write_tiff_volume(folder / "labels.tif", {source.ct.size, source.labels, 255});
  }

  test::Outcome synth(const std::string& name, std::vector<test::Word> words = {}) {
    words.insert(words.begin(),
                 {"synth", "--size", "96", "--frames", "4", "-o", folder / name, "--ct", folder / "ct.tif",
                  "--labels", folder / "labels.tif", "--voxel-size", "3,3,3"});
    return test::run_bonetrack(words);
  }

  test::TemporaryFolder folder;
};

TEST_F(LimbCommand, WritesOneTruthForTheProjectAndTheCfgAndAnotherForCroppedStacks) {
  ASSERT_EQ(synth("a").exit_code, 0);
  ASSERT_EQ(synth("b", {"--cropped"}).exit_code, 0);
  EXPECT_FALSE(std::filesystem::exists(folder / "b/trial.bonetrack"));
  const SyntheticTrial made = synthesize_limb(phantom(), small()).made;
  for (const std::filesystem::path file : {"a/trial.bonetrack", "a/trial.cfg", "b/trial.cfg"}) {
    const Trial trial = load_trial(folder / file.string(), {});
    const Tracks truth = read_tracks((folder / file.string()).replace_filename("truth.tra"));
    EXPECT_EQ(image(trial, 1, 3), image(made.trial, 1, 3));
    EXPECT_EQ(trial.bones[0].scan != nullptr, file.extension() == ".bonetrack");
    for (int bone = 0; bone < 3; ++bone) {
      const Vec3 expected = made.truth[bone][3].value() * made.trial.bones[bone].centre;
      EXPECT_LT(norm(truth[bone][3].value() * trial.bones[bone].centre - expected), 1e-6) << file;
    }
  }
}

TEST_F(LimbCommand, ReadsSignedHounsfieldUnitsAndNeverMirrorsThem) {
  const LabelledCt source = phantom();
  // The pages are stored in reverse, which makes the grid left-handed.
  const auto nrrd = [&](const std::string& name, const std::vector<std::uint16_t>& values, int offset) {
    std::string content =
        "NRRD0004\ntype: short\ndimension: 3\nsizes: 21 40 50\nspace: left-posterior-superior\n"
        "space directions: (3,0,0) (0,3,0) (0,0,-3)\nspace origin: (0,0,0)\nendian: little\nencoding: "
        "raw\n\n";
    for_each_voxel(source.ct, whole(source.ct), [&](const VoxelIndex& at, std::size_t) {
      const auto value =
          static_cast<std::uint16_t>(values[source.ct.index(at[0], at[1], 49 - at[2])] + offset);
      content += {static_cast<char>(value & 0xFFU), static_cast<char>(value >> 8U)};
    });
    return folder.write(name, content);
  };
  const test::Outcome outcome = test::run_bonetrack(
      {"synth", "--size", "96", "--frames", "4", "-o", folder / "a", "--ct",
       nrrd("ct.nrrd", source.ct.voxels, -kWaterValue), "--labels", nrrd("labels.nrrd", source.labels, 0)});
  if (outcome.err.find("module") != std::string::npos) GTEST_SKIP() << outcome.err;
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(image(load_trial(folder / "a/trial.cfg", {}), 0, 2),
            image(synthesize_limb(source, small()).made.trial, 0, 2));
}

TEST_F(LimbCommand, MakesAProceduralLimbWithNoCt) {
  const test::Outcome outcome = test::run_bonetrack(
      {"synth", "--limb", "--size", "96", "--frames", "2", "-o", folder / "a", "--bones", "radius,carpal"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const Trial trial = load_trial(folder / "a/trial.bonetrack", {});
  ASSERT_EQ(trial.bones.size(), 2U);
  EXPECT_EQ(trial.bones[1].name, "carpal");
  EXPECT_NE(trial.bones[0].scan, nullptr);
  EXPECT_THAT(test::run_bonetrack({"synth", "--limb", "-o", folder / "a", "--names", "a"}).err,
              HasSubstr("--names describes a CT"));
}

TEST_F(LimbCommand, ReplacesOnlyItsOwnFiles) {
  ASSERT_EQ(test::run_bonetrack({"synth", "--size", "96", "--frames", "1", "-o", folder / "a"}).exit_code, 0);
  const auto project = folder.write("a/trial.bonetrack", "a day's work");
  EXPECT_THAT(synth("a").err, HasSubstr("will not replace it"));
  std::filesystem::remove(project);
  ASSERT_EQ(synth("a").exit_code, 0);
  ASSERT_EQ(synth("a", {"--cropped"}).exit_code, 0);
  EXPECT_FALSE(std::filesystem::exists(project));
}

TEST_F(LimbCommand, SaysWhatIsWrongWithARequest) {
  EXPECT_THAT(synth("a", {"--impact"}).err, HasSubstr("--impact does not go with a whole limb"));
  EXPECT_THAT(synth("a", {"--joint", "label1"}).err, HasSubstr("two bones"));
  EXPECT_THAT(synth("a", {"--joint", "label1,label1"}).err, HasSubstr("two different bones"));
  EXPECT_THAT(synth("a", {"--names", "a,b"}).err, HasSubstr("2 names for 3 bones"));
  EXPECT_THAT(synth("a", {"--soft-labels", "1:3"}).err, HasSubstr("labels no bone"));
  EXPECT_THAT(test::run_bonetrack({"synth", "-o", folder / "a", "--fast"}).err, HasSubstr("give --ct"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a"));
}

}  // namespace
}  // namespace bonetrack
