#include "libtracker/estimation/disagreement.h"
#include "libtracker/estimation/estimate.h"
#include "libtracker/estimation/follower.h"
#include "libtracker/estimation/frame_reader.h"
#include "tests/estimation/small_limb.h"

namespace bonetrack::test {
namespace {

/// The first frame of a trial, on the CPU.
struct FirstFrame {
  FirstFrame(const Trial& trial, const TrackOptions& options)
      : plan(make_plan(trial, options, {})),
        pieces(pieces_of(trial, plan)),
        matcher(*cpu, pieces.trial, pieces.listed, plan.focus, 1, pieces.helpers()),
        skeleton(pieces, matcher.models(), plan) {
    FrameReader reader(trial, {0}, 1, 0, matcher.models().binnings(), {0, 0});
    matcher.pyramid().load(reader.take(1, job, false));
  }

  [[nodiscard]] FitContext context() { return {&matcher, &skeleton, &limits, &job}; }

  /// Returns what the pass leaves of the frame, and whether it found the skeleton faint.
  std::pair<FrameFit, bool> follow(Pass pass) {
    Survey survey{.frame_count = 1, .parallaxes = {0}};
    survey.measurements.resize(skeleton.count(), std::vector<Measurement>(1));
    const Trajectories none;
    pass.trajectories = &none;
    FrameFit fit(context(), 0);
    Follower(context(), plan, survey, pass).follow(0, fit);
    return {fit, survey.is_faint};
  }

  std::unique_ptr<gpu::Device> cpu = gpu::open_device({.backend = gpu::Backend::kCpu});
  Job job;
  FitLimits limits;
  Plan plan;
  Pieces pieces;
  Matcher matcher;
  Skeleton skeleton;
};

TEST(Passes, AFaintSkeletonIsPlacedAgainWithLessWeightOnSlopes) {
  const SyntheticTrial made = limb({.frames = 1});
  FirstFrame first(made.trial, {.start = one_key(made)});
  EXPECT_FALSE(first.follow({}).second);
  first.limits.faint_correlation = 1;
  const auto [fit, is_faint] = first.follow({});
  EXPECT_TRUE(is_faint && fit.is_faint());
  for (int bone = 0; bone < 3; ++bone)
    EXPECT_TRUE(pose_error(fit.leader(bone)->pose, made.truth[bone][0].value(), made.trial.bones[bone].centre)
                    .within());
}

TEST(Passes, OneThatTrustsTheRigHandsNoParallaxOn) {
  SyntheticTrial made = limb({.frames = 1});
  Pose& camera_from_world = made.trial.views[1].camera.camera_from_world;
  camera_from_world = pose_from_six({0, 0, 0, 0, 0, 0.1}) * camera_from_world;
  FirstFrame first(made.trial, {.start = made.start()});
  EXPECT_GT(std::abs(first.follow({}).first.shared_parallax()), 0.5);
  EXPECT_EQ(first.follow({.trusts_rig = true}).first.shared_parallax(), 0);
}

TEST(Passes, AParallaxThatASoundRigDoesNotNeedHasAllMatchedAgain) {
  const SyntheticTrial made = limb({.frames = 3});
  int matched = 0;
  const TrackOptions options{.start = made.start(), .on_pose = [&](auto&&...) { ++matched; }};
  for (const auto& [stray_pixels, passes] : {std::pair(FitLimits{}.stray_parallax_pixels, 1), {0.0, 2}}) {
    matched = 0;
    expect_all_good(
        estimate(*gpu::open_device({.backend = gpu::Backend::kCpu}), made.trial,
                 make_plan(made.trial, options, {}), options, {}, {.stray_parallax_pixels = stray_pixels}),
        made, 9);
    EXPECT_EQ(matched, 9 * passes);
  }
}

TEST(Passes, InARetryAPoseThatNothingVouchesForReplacesNoneThatAKeyLedTo) {
  const SyntheticTrial made = limb({.frames = 2});
  FirstFrame first(made.trial, {});
  const Trajectories some(1);
  for (const double margin : {kTold, 0.0}) {
    Survey survey{.frame_count = 2, .parallaxes = {0, 0}};
    survey.measurements.resize(first.skeleton.count(), std::vector<Measurement>(2));
    for (int bone = 0; bone < 3; ++bone) {
      survey.at(bone, 1) = {Standing::kGood, made.truth[bone][1], {0.7, 1, 1}};
      survey.at(bone, 0) = {Standing::kGood, made.truth[bone][0], {0.7, 1, 1}};
    }
    const Pose astray = Pose{.translation = {0, 0, 25}} * made.truth[0][0].value();
    survey.at(0, 0) = {.standing = Standing::kWeak, .pose = astray, .choice = {0.3, 1, 1}, .margin = margin};
    Follower follower(first.context(), first.plan, survey,
                      {.backwards = true, .afresh = false, .trajectories = &some});
    FrameFit fit(first.context(), 0);
    ASSERT_FALSE(follower.wants(1));
    ASSERT_TRUE(follower.wants(0));
    follower.follow(0, fit);
    EXPECT_EQ(survey.at(0, 0).pose == astray, margin == kTold);
  }
}

TEST(Passes, ARivalThatIsACompromiseBetweenTheViewsIsPulledApart) {
  SyntheticTrial made = limb({.frames = 1});
  const auto pixels = [&] {
    FirstFrame first(made.trial, {.start = made.start()});
    const FrameFit fit = first.follow({}).first;
    return disagreements_of(first.context(), fit.posture(), 0, {fit.leader(0), 1}).at(0);
  };
  EXPECT_LT(pixels(), FitLimits{}.usual_disagreement_pixels);
  // Camera 1 now sees the bone rotated within its image.
  Pose& camera_from_world = made.trial.views[1].camera.camera_from_world;
  const Pose seen = camera_from_world * made.truth[0][0].value();
  camera_from_world =
      moved(seen, made.trial.bones[0].centre, {{}, {0, 0, radians(8)}}) * inverse(made.truth[0][0].value());
  EXPECT_GT(pixels(), FitLimits{}.usual_disagreement_pixels);
}

}  // namespace
}  // namespace bonetrack::test
