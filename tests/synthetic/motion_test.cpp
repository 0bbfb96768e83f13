#include <gmock/gmock.h>

#include <algorithm>

#include "libtracker/io/tracks/track_file.h"
#include "libtracker/synthetic/field.h"
#include "libtracker/synthetic/skeleton.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::synthetic {
namespace {

using testing::HasSubstr;

SyntheticTrial bare(const SynthModel& model, const MotionOptions& motion, std::uint64_t seed = 1) {
  return synthesize(model,
                    {.seed = seed, .size = 64, .motion = motion, .disturbances = Disturbances::none()});
}

SynthModel real_wrist() {
  return model_from_trial(load_trial(test::real_data("wrist/wrist.cfg"), {}),
                          read_tracks(test::real_data("wrist/reference.tra")));
}

PoseError peak_step(const SyntheticTrial& made) {
  PoseError peak;
  for (std::size_t bone = 0; bone < made.truth.size(); ++bone) {
    const Track& track = made.truth[bone];
    for (std::size_t frame = 1; frame < track.size(); ++frame) {
      const PoseError step =
          pose_error(track[frame - 1].value(), track[frame].value(), made.trial.bones[bone].centre);
      peak = {std::max(peak.mm, step.mm), std::max(peak.degrees, step.degrees)};
    }
  }
  return peak;
}

/// For each frame and camera, the share of a bone that is in the round field.
std::vector<double> shares_in_field(const SyntheticTrial& made, int bone) {
  std::vector<Vec3> points = make_body(made.trial.bones[bone].volume, {}).surface;
  points.resize(200);
  std::vector<double> shares;
  for (const std::optional<Pose>& pose : made.truth[bone]) {
    for (const View& view : made.trial.views) {
      const auto seen = [&](const Vec3& point) {
        return field_position(view.camera, pose.value() * point) < 1;
      };
      shares.push_back(static_cast<double>(std::ranges::count_if(points, seen)) / 200);
    }
  }
  return shares;
}

/// The greatest turn of one bone against another, from how they lie in the first frame.
double joint_range(const SyntheticTrial& made, int a, int b) {
  const auto relative = [&](std::size_t frame) {
    return inverse(made.truth[a][frame].value()) * made.truth[b][frame].value();
  };
  double range = 0;
  for (std::size_t frame = 0; frame < made.truth[a].size(); ++frame) {
    range = std::max(range, pose_error(relative(0), relative(frame), {}).degrees);
  }
  return range;
}

void expect_free_joints_and_no_collision(const SyntheticTrial& made, const std::vector<int>& bones) {
  for (const int a : bones) {
    const Body first = make_body(made.trial.bones[a].volume, {});
    for (const int b : bones) {
      if (a >= b) continue;
      EXPECT_GT(joint_range(made, a, b), 1) << a << ' ' << b;
      const Body second = make_body(made.trial.bones[b].volume, {});
      for (std::size_t frame = 0; frame < made.truth[a].size(); ++frame) {
        // Of 3000 points on the surface.
        EXPECT_LT(
            overlap(first, inverse(made.truth[b][frame].value()) * made.truth[a][frame].value(), second, 100),
            10)
            << a << ' ' << b;
      }
    }
  }
}

TEST(Skeleton, ReadsTheProceduralLimb) {
  const SynthModel model = procedural_model();
  const std::vector<Member> members = make_skeleton(model.trial.bones, model.poses).members;
  EXPECT_EQ(members[0].link, Link::kBase);
  EXPECT_EQ(members[1].link, Link::kBeside);
  EXPECT_EQ(members[2].link, Link::kJoint);
  EXPECT_LT(shaft_direction(members[0]).value().z, -0.95);
  EXPECT_TRUE(members[1].cut);
  EXPECT_FALSE(members[2].cut);
}

TEST(Skeleton, APartIsLaidOnItsWholeAndNotDrawnTwice) {
  const SynthModel whole = procedural_model(1, 1);
  Volume half = *whole.trial.bones[0].volume;
  std::fill(half.voxels.begin() + std::ssize(half.voxels) / 2, half.voxels.end(), 0);
  SynthModel both = whole;
  both.trial.bones.push_back(make_bone("half", half));
  both.poses.push_back(
      moved(whole.poses[0], both.trial.bones[1].centre, {{0.3, 0, -0.2}, {0, 0, radians(3)}}));
  SynthOptions options{.size = 128,
                       .motion = {.frames = 2, .peak_mm = 0, .peak_degrees = 0},
                       .disturbances = Disturbances::none()};
  const SyntheticTrial made = synthesize(both, options);
  EXPECT_TRUE(pose_error(made.truth[0][1].value(), made.truth[1][1].value(), made.trial.bones[1].centre)
                  .within(0.02, 0.1));
  options.bones = {0};
  const std::vector<std::uint8_t> once = synthesize(both, options).trial.views[0].video->read(0)->bytes;
  EXPECT_NEAR(std::ranges::min(made.trial.views[0].video->read(0)->bytes), std::ranges::min(once), 1);
}

TEST(Skeleton, ReadsTheRealWrist) {
  SKIP_WITHOUT_REAL_DATA();
  const SynthModel model = real_wrist();
  const std::vector<Member> members = make_skeleton(model.trial.bones, model.poses).members;
  EXPECT_TRUE(members[0].cut && members[3].cut && !members[1].cut);
  EXPECT_EQ(members[1].link, Link::kJoint);
  EXPECT_EQ(members[2].link, Link::kPart);
  EXPECT_EQ(members[3].link, Link::kBeside);
  // Both are cropped from one scan, so their axes are the same.
  EXPECT_LT(pose_error(members[1].rest_from_bone, members[2].rest_from_bone, {}).degrees, 0.1);
}

TEST(Motion, ReachesItsPeaksAndNeverExceedsThem) {
  const SynthModel model = procedural_model();
  for (const MotionOptions& motion :
       {MotionOptions{.frames = 2}, MotionOptions{.frames = 300}, SynthOptions::hard().motion,
        MotionOptions{.impact = true}, MotionOptions{.peak_mm = 0.5, .peak_degrees = 0}}) {
    const PoseError peak = peak_step(bare(model, motion));
    EXPECT_TRUE(peak.within(motion.peak_mm + 1e-9, motion.peak_degrees + 1e-9));
    EXPECT_GE(peak.mm, 0.99 * motion.peak_mm);
    EXPECT_GE(peak.degrees, 0.99 * motion.peak_degrees);
  }
}

TEST(Motion, BonesMoveAgainstEachOtherWithoutColliding) {
  for (const int seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    expect_free_joints_and_no_collision(
        bare(procedural_model(3, 2, seed), {.frames = 60, .peak_mm = 9, .peak_degrees = 5}, seed), {0, 1, 2});
  }
  expect_free_joints_and_no_collision(bare(procedural_model(6), {.peak_mm = 9, .peak_degrees = 5}),
                                      {0, 1, 2, 3, 4, 5});
}

TEST(Motion, TheRealWristMovesFreelyInTheField) {
  SKIP_WITHOUT_REAL_DATA();
  const SyntheticTrial made = bare(real_wrist(), {.frames = 200});
  expect_free_joints_and_no_collision(made, {0, 1, 3});
  EXPECT_LT(joint_range(made, 1, 2), 1e-5);
  for (const int bone : {0, 1, 3}) EXPECT_GT(std::ranges::min(shares_in_field(made, bone)), 0.9);
}

TEST(Motion, ALongTrialStaysInTheField) {
  const SyntheticTrial made = bare(procedural_model(), {.frames = 1000});
  for (const int bone : {0, 1, 2}) EXPECT_GT(std::ranges::min(shares_in_field(made, bone)), 0.9);
}

void expect_forearm_half_out(const SynthModel& model, int ulna) {
  const SyntheticTrial made = bare(model, SynthOptions::hard().motion);
  for (const int bone : {0, ulna}) {
    std::vector<double> shares = shares_in_field(made, bone);
    std::ranges::sort(shares);
    EXPECT_NEAR(shares[shares.size() / 2], 0.55, 0.2);
    EXPECT_GT(shares.front(), 0.2);
  }
}

TEST(Motion, TheForearmCanBeHalfOut) {
  expect_forearm_half_out(procedural_model(), 1);
}

TEST(Motion, TheRealForearmCanBeHalfOut) {
  SKIP_WITHOUT_REAL_DATA();
  expect_forearm_half_out(real_wrist(), 3);
}

TEST(Motion, TheLimbCanLeaveAndReturn) {
  const SynthModel model = procedural_model();
  const SyntheticTrial made = bare(model, {.frames = 121, .peak_mm = 9, .placement = Placement::kLeaving});
  EXPECT_LE(peak_step(made).mm, 9 + 1e-9);
  for (const int bone : {0, 1, 2}) {
    const std::vector<double> shares = shares_in_field(made, bone);
    EXPECT_GT(std::min(shares.front(), shares.back()), 0.9);
    EXPECT_THAT(std::vector(shares.begin() + 110, shares.begin() + 132), testing::Each(0));
  }
  EXPECT_THAT(test::refusal([&] { bare(model, {.placement = Placement::kLeaving}); }),
              HasSubstr("add frames or speed"));
}

TEST(Motion, IsSmoothExceptAtAnImpact) {
  const SyntheticTrial made = bare(procedural_model(), {.frames = 41, .impact = true});
  const auto centre = [&](int frame) { return made.truth[0][frame].value() * made.trial.bones[0].centre; };
  for (int frame = 1; frame < 40; ++frame) {
    const double change = norm(centre(frame + 1) - 2 * centre(frame) + centre(frame - 1));
    EXPECT_TRUE(frame == 20 ? change > 4 : change < 1) << frame << ' ' << change;
  }
}

TEST(Model, TakesTheFirstFrameThatHasTheNeededBones) {
  const Trial trial = procedural_model().trial;
  const Pose pose = pose_from_six({1, 2, 3, 4, 5, 6});
  const Tracks poses{{Pose{}, std::nullopt}, {std::nullopt, Pose{}}, {std::nullopt, pose}};
  std::vector<int> needed{2};
  const SynthModel model = model_from_trial(trial, poses, needed);
  ASSERT_THAT(needed, testing::ElementsAre(1));
  EXPECT_EQ(model.trial.bones[1].name, "metacarpal");
  EXPECT_EQ(model.poses[1], pose);
  EXPECT_THAT(test::refusal([&] { model_from_trial(trial, poses); }),
              HasSubstr("no frame has a pose for every"));
}

TEST(Model, AnEmptyBoneIsRefusedByName) {
  SynthModel model = procedural_model(1, 1);
  model.trial.bones[0] = make_bone("talus", {.size = {1, 1, 1}, .voxels = {0}});
  EXPECT_THAT(test::refusal([&] { synthesize(model, {}); }), HasSubstr("'talus' is all zero"));
}

}  // namespace
}  // namespace bonetrack::synthetic
