#include <gmock/gmock.h>

#include <fstream>

#include "libtracker/autoscoper/scorer.h"
#include "libtracker/estimation/accuracy.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/registration/global_search.h"
#include "libtracker/registration/hausdorff.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/track.h"
#include "tests/device/devices.h"
#include "tests/device/phantoms.h"
#include "tests/support/files.h"

namespace bonetrack::test {
namespace {

SUITE_ON_EVERY_DEVICE(Matching);

void load_first_frame(Matcher& matcher) {
  FrameSet frames;
  for (const View& view : matcher.trial().views) frames.push_back(view.video->read(0));
  matcher.pyramid().load({&frames, 1});
}

TEST_P(Matching, BothCostsLeadToThePoseInAFewSteps) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  Matcher matcher(device(), trial, {0}, {}, 1);
  load_first_frame(matcher);
  for (const MatchCost cost : {MatchCost::kGradient, MatchCost::kZncc}) {
    std::vector<Hypothesis> hypotheses{{.pose = pose_from_six({1, -0.8, 0.5, 3, -2, 2})}};
    matcher.refine(hypotheses, {.max_steps = 20, .converged_pixels = 0.01, .cost = cost});
    EXPECT_TRUE(pose_error(hypotheses[0].pose, {}, trial.bones[0].centre).within(0.1, 0.6));
    EXPECT_GT(hypotheses[0].match.correlation, 0.9);
  }
}

TEST_P(Matching, AMetalPlateThatIsSeenEdgeOnIsAsThickHoweverFarTheRaysGrazeIt) {
  const auto thickness_pixels = [this](double depth_mm) {
    Bone plate = solid(
        [&](const Vec3& at) {
          return std::max({std::abs(at.x) - 20, std::abs(at.y) - 4, std::abs(at.z) - depth_mm / 2});
        },
        40);
    plate.kind = BoneKind::kOpaque;
    Trial trial = blank_trial(plate);
    trial.views.resize(1);
    Matcher matcher(device(), trial, {0}, {}, 1);
    const Vec3 source = source_position(trial.views[0].camera);
    const std::vector<Hypothesis> edge_on{{.pose = {.translation = {source.x, source.y, 0}}}};
    const Matcher::Drawn& drawn = matcher.draw(edge_on, 0);
    const kernels::Rect rect = drawn.patches.read(1).front().rect;
    const std::vector<float> drr = drawn.drrs.read(drawn.pixel_count);
    const int width = rect.right - rect.left;
    double sum = 0;
    for (int y = 0; y < rect.bottom - rect.top; ++y) sum += drr[y * width + width / 2];
    return sum;
  };
  EXPECT_NEAR(thickness_pixels(70), thickness_pixels(12), 0.6);
  EXPECT_NEAR(thickness_pixels(70), 8.0 * 950 / 900, 0.6);
}

TEST_P(Matching, ATieHoldsWhatTheImagesLeaveOpenAndLetsGoOfAJointThatIsBentFar) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  Matcher matcher(device(), trial, {0}, {}, 1);
  load_first_frame(matcher);
  const Vec3& centre = trial.bones[0].centre;
  const Vec3 ray = normalized(centre - source_position(trial.views[0].camera));
  const auto tied_to = [&](const Pose& rest, double weight, int only_camera) {
    std::vector<Hypothesis> one{{.only_camera = only_camera}};
    one[0].ties = std::make_shared<const std::vector<Tie>>(1, Tie{rest, {5, -12, 3}, {1, 5}, weight});
    matcher.refine(one, {.max_steps = 20, .converged_pixels = 0.001});
    return one[0].pose;
  };
  const Pose bent = pose_from_six({0.5, 0.3, -0.4, 2, -3, 1});
  EXPECT_TRUE(pose_error(tied_to(bent, 1e6, -1), bent, centre).within(0.02, 0.1));
  const Pose far = pose_from_six({10, 6, -8, 40, -60, 20});
  EXPECT_TRUE(pose_error(tied_to(far, 24, -1), tied_to(far, 0, -1), centre).within(0.1, 0.6));
  EXPECT_NEAR(dot(tied_to({.translation = 2 * ray}, 24, 0) * centre - centre, ray), 2, 0.5);
}

TEST_P(Matching, TheHessianIsTheFiniteDifferenceOfTheGradient) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  Matcher matcher(device(), trial, {0}, {}, 1);
  load_first_frame(matcher);
  std::vector<Hypothesis> best(1);
  matcher.refine(best,
                 {.max_steps = 20, .converged_pixels = 0.01, .with_linearisations = true, .robust = true});
  const double radius = matcher.models().shape(0).radius_mm;
  constexpr double kStepMm = 0.05;
  for (int k = 0; k < 6; ++k) {
    std::vector<Hypothesis> pair(2, best.front());
    for (const int side : {0, 1}) {
      const Vec3 step = (2 * side - 1) * kStepMm * Mat3{}[k % 3];
      pair[side].role = Role::kMeasured;
      pair[side].pose = moved(best.front().pose, trial.bones[0].centre,
                              k < 3 ? Motion{step, {}} : Motion{{}, step / radius});
    }
    matcher.refine(pair, {.with_linearisations = true, .robust = true});
    double product = 0;
    std::array<double, 2> squares{};
    for (int row = 0; row < 6; ++row) {
      double analytic = 0;
      double numeric = 0;
      for (int camera = 0; camera < 2; ++camera) {
        const ViewLinearisation& at = best.front().linearisations[camera];
        analytic += std::min(at.correlation, 0.95F) * at.hessian[6 * row + k];
        numeric +=
            (pair[0].linearisations[camera].gradient[row] - pair[1].linearisations[camera].gradient[row]) /
            (2 * kStepMm);
      }
      product += analytic * numeric;
      squares = {squares[0] + analytic * analytic, squares[1] + numeric * numeric};
    }
    // Gauss-Newton's Hessian leaves out what the residuals and their weights add.
    EXPECT_GT(product / std::sqrt(squares[0] * squares[1]), 0.95) << k;
    EXPECT_NEAR(std::sqrt(squares[1] / squares[0]), 1, 0.35) << k;
  }
}

/// Within `reach`, the distance from each point to the nearest of `others`.
std::vector<double> nearest_distances(const std::vector<Vec2>& points, const std::vector<Vec2>& others,
                                      double reach) {
  std::vector<double> distances;
  for (const Vec2& point : points) {
    distances.push_back(reach);
    for (const Vec2& other : others)
      distances.back() = std::min(distances.back(), std::hypot(point.x - other.x, point.y - other.y));
  }
  std::ranges::sort(distances);
  return distances;
}

TEST_P(Matching, TheHausdorffDistanceIsThatOfABruteForceSearch) {
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  Matcher matcher(device(), trial, {0}, {}, 1);
  load_first_frame(matcher);
  Hausdorff hausdorff(matcher);
  hausdorff.set_frame(0);
  std::vector<Hypothesis> hypotheses;
  for (const double offset : {0.0, 2.0, 4.0, 500.0})
    hypotheses.push_back({.pose = pose_from_six({0, offset, 0, offset, 0, 0}), .role = Role::kMeasured});
  const auto distances = hausdorff.distances(hypotheses);
  const auto percentile = [](const std::vector<double>& sorted) {
    return sorted.at(static_cast<std::size_t>(
                         std::ceil(Hausdorff::kPercentile / 100 * static_cast<double>(sorted.size()))) -
                     1);
  };
  for (int view = 0; view < 6; ++view) {
    const std::vector<Vec2> outline = hausdorff.outline_points(view / 2, view % 2);
    const std::vector<Vec2> edges = hausdorff.edge_points(view % 2);
    ASSERT_GT(outline.size(), 30);
    std::vector<double> back = nearest_distances(edges, outline, Hausdorff::kReachPixels);
    std::erase(back, Hausdorff::kReachPixels);
    const double pixels =
        std::max(percentile(nearest_distances(outline, edges, Hausdorff::kReachPixels)), percentile(back));
    const Camera& camera = matcher.pyramid().level(hausdorff.level()).cameras[view % 2];
    const double pixel_mm = depth_of(camera, hypotheses[view / 2].pose * trial.bones[0].centre) /
                            std::sqrt(camera.intrinsics[0][0] * camera.intrinsics[1][1]);
    EXPECT_NEAR(distances[view].value(), pixels * pixel_mm, 0.005) << view;
  }
  EXPECT_GT(distances[4].value(), distances[0].value() + 1);
  EXPECT_FALSE(distances[6] || distances[7]);
}

// This is the test that Oclgrind and compute-sanitizer run, so it is as small as it can be.
TEST_P(Matching, EveryKernelRunsOnOneSmallScene) {
  device().start_profile();
  Trial trial = filmed(knobbly_trial(), {Pose{}});
  trial.background_threshold = 0.01;
  trial.simplex_offsets.fill(1e-4);
  trial.views[0].filters.drr_filters = {GaussianFilter{0.5}, SobelFilter{}};
  trial.views[1].filters.drr_filters = {ContrastFilter{}, SharpenFilter{0.5, 1}};
  for (View& view : trial.views) view.filters.ray_caster.step_mm = 4;
  ClassicScene scene(device(), trial);
  scene.set_frame(0);
  const DeviceImage drr = scene.drr(0, 0, {});
  EXPECT_GT(std::ranges::max(composite(drr, scene.radiograph(0), drr_mask(drr)).values), 0.5);
  ClassicScorer scorer(scene);
  EXPECT_TRUE(scorer.measure(0, {}, ClassicCost::kSad).cost);
  EXPECT_TRUE(scorer.optimise(0, {}, {.swarm = {.particles = 2, .max_epochs = 1}}).cost);

  Matcher matcher(device(), trial, {0}, {}, 1);
  load_first_frame(matcher);
  std::vector<Hypothesis> hypotheses{{.others = {1}},
                                     {.pose = {.translation = {0, 30, 0}}, .role = Role::kContext}};
  for (const MatchCost cost : {MatchCost::kGradient, MatchCost::kZncc})
    matcher.refine(hypotheses, {.max_steps = 2, .cost = cost});
  Hausdorff hausdorff(matcher);
  hausdorff.set_frame(0);
  EXPECT_TRUE(hausdorff.distances(hypotheses).front());
  const std::vector<Candidate> found =
      search_globally(matcher, {.region = Region{trial.bones[0].centre + Vec3{3, 2, 0}, 8, Mat3{}}}, 1);
  EXPECT_LT(pose_error(found.at(0).pose, {}, trial.bones[0].centre).mm, 2);
  for (const char* name : gpu::kKernelNames) EXPECT_TRUE(device().profile().contains(name)) << name;
}

TEST_P(Matching, TheSearchGivesTheSameWhereverACoarseCameraIsListed) {
  const SyntheticTrial made =
      synthesize(procedural_model(), {.size = 440, .motion = {.frames = 1}, .bones = {0}});
  const Pose truth = made.truth[0][0].value();
  const Vec3& centre = made.trial.bones[0].centre;
  const Vec3 place = truth * centre;
  // It looks from between the two others, and has no image.
  View coarse = made.trial.views[0];
  coarse.camera = resized(coarse.camera, 220, 220);
  coarse.camera.camera_from_world =
      blend(coarse.camera.camera_from_world, made.trial.views[1].camera.camera_from_world, place, 0.5);
  const auto found_with_it_at = [&](int index) {
    Trial trial = made.trial;
    FrameSet frames{trial.views[0].video->read(0), trial.views[1].video->read(0)};
    trial.views.insert(trial.views.begin() + index, coarse);
    frames.insert(frames.begin() + index, nullptr);
    Matcher matcher(device(), trial, {0}, place, 1);
    matcher.pyramid().load({&frames, 1});
    const Region region{place + Vec3{9, -7, 5}, 25, rotation_from_vector({0.1, -0.1, 0.1}) * truth.rotation};
    return search_globally(matcher, {.region = region}, 5);
  };
  const std::vector<Candidate> first = found_with_it_at(0);
  const std::vector<Candidate> last = found_with_it_at(2);
  ASSERT_EQ(first.size(), 5);
  ASSERT_EQ(last.size(), 5);
  for (std::size_t i = 0; i < first.size(); ++i)
    EXPECT_TRUE(pose_error(first[i].pose, last[i].pose, centre).within(1e-3, 1e-3)) << i;
  EXPECT_LT(pose_error(first.front().pose, truth, centre).mm, 3);
}

TEST_P(Matching, TheDefaultMethodAgreesWithTheCpu) {
  const SyntheticTrial made =
      synthesize(procedural_model(), {.size = 440, .motion = {.frames = 3}, .bones = {0, 1}});
  const TrackResult result = track(device(), made.trial, {.start = made.start()});
  const Accuracy against_truth = accuracy_of(result, made.truth, made.trial);
  EXPECT_EQ(against_truth.good, 6);
  const Tracks reference = track(*open_cpu(), made.trial, {.start = made.start()}).tracks;
  EXPECT_EQ(accuracy_of(result, reference, made.trial, {0.05, 0.3}).good, 6);
}

// A GPU loads the next window on a second queue, and follows several frames in one batch.
TEST_P(Matching, SeveralWindowsOfAVideoAgreeWithTheCpuAndRepeatExactly) {
  if (!device().info().is_gpu) GTEST_SKIP() << "it takes the frames one by one";
  const SyntheticTrial made =
      synthesize(procedural_model(), {.size = 440, .motion = {.frames = 36}, .bones = {0, 1}});
  const TrackResult result = track(device(), made.trial, {.start = made.start()});
  EXPECT_EQ(accuracy_of(result, made.truth, made.trial).good, 72);
  EXPECT_EQ(track(device(), made.trial, {.start = made.start()}).tracks, result.tracks);
  const Tracks reference = track(*open_cpu(), made.trial, {.start = made.start()}).tracks;
  EXPECT_EQ(accuracy_of(result, reference, made.trial, {0.1, 0.5}).good, 72);
}

long resident_pages() {
  long size = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident;
}

TEST_P(Matching, SlowlyAThousandCyclesLeakNothing) {
  if (!GetParam().choice.simd) GTEST_SKIP() << "the scalar reference allocates as the CPU back end does";
  const Trial trial = filmed(knobbly_trial(), {Pose{}});
  const auto least_after = [&](int cycles) {
    long least = std::numeric_limits<long>::max();
    for (int cycle = 0; cycle < cycles; ++cycle) {
      track(device(), trial, {.start = {{Pose{}}}, .threads = 1});
      if (cycle >= cycles - 50) least = std::min(least, resident_pages());
    }
    return least;
  };
  const long warm = least_after(100);
  ASSERT_GT(warm, 0);
  // A cycle allocates megabytes, so even a hundredth of that would show.
  EXPECT_LT(least_after(900) - warm, 2048);
}

TEST_P(Matching, SlowlyTheSwarmTracksTheRealWrist) {
  SKIP_WITHOUT_REAL_DATA();
  if (!GetParam().choice.simd) GTEST_SKIP() << "the scalar reference would take minutes";
  Trial trial = load_trial(real_data("wrist/wrist.cfg"), {});
  for (View& view : trial.views) view.filters = read_filters(real_data("wrist/control_settings.vie"));
  const TrackResult result = track(
      device(), trial,
      {.method = Method::kSwarm, .bones = {0, 1, 3}, .start = read_tracks(real_data("wrist/start.tra"))});
  const int good = accuracy_of(result, read_tracks(real_data("wrist/reference.tra")), trial).good;
  std::cout << good << " of 9 poses are within the limits\n";
  EXPECT_GE(good, 7);
}

}  // namespace
}  // namespace bonetrack::test
