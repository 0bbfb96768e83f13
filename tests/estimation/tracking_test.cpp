#include <gmock/gmock.h>

#include "libtracker/base/random.h"
#include "libtracker/estimation/accuracy.h"
#include "libtracker/estimation/estimate.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/registration/binning.h"
#include "libtracker/synthetic/synthetic.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/track.h"
#include "tests/device/phantoms.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace bonetrack::test {
namespace {

using testing::HasSubstr;

TrackResult on_cpu(const Trial& trial, const TrackOptions& options, const Job& job = {}) {
  return track(*gpu::open_device({.backend = gpu::Backend::kCpu, .threads = options.threads}), trial, options,
               job);
}

/// The knobbly phantom on a path, with its true poses.
SyntheticTrial film(int frames, const std::function<SixNumbers(double frame)>& path) {
  std::vector<Pose> poses(frames);
  for (int frame = 0; frame < frames; ++frame) poses[frame] = pose_from_six(path(frame));
  Trial trial = knobbly_trial();
  trial.render_size = {224, 180};
  for (View& view : trial.views) view.camera = resized(view.camera, 224, 180);
  return {filmed(trial, poses), {Track(poses.begin(), poses.end())}};
}

SyntheticTrial drifting(int frames = 14) {
  return film(frames, [](double t) { return SixNumbers{0.7 * t - 4, 0.5 * t - 3, 0.2 * t, 2 * t, t, -t}; });
}

SyntheticTrial forearm(const MotionOptions& motion, int cameras = 2) {
  return synthesize(procedural_model(3, cameras), {.size = 440, .motion = motion, .bones = {0}});
}

void expect_all_good(const TrackResult& result, const SyntheticTrial& made, int count) {
  const Accuracy accuracy = accuracy_of(result, made.truth, made.trial);
  EXPECT_EQ(accuracy.good, count) << "worst: " << accuracy.worst.mm << " mm, " << accuracy.worst.degrees
                                  << " degrees";
  EXPECT_EQ(accuracy.good_flagged, 0) << ranges_to_review(result.poses).front().flag;
}

void change_frames(View& view, const std::function<void(int index, Frame& frame)>& change) {
  std::vector<Frame> frames;
  for (int index = 0; index < view.video->frame_count(); ++index)
    change(index, frames.emplace_back(*view.video->read(index)));
  view.video = video_in_memory(std::move(frames));
}

TEST(Tracking, ABoneIsFoundWithNoStart) {
  const SyntheticTrial made = forearm({.frames = 4});
  expect_all_good(on_cpu(made.trial, {}), made, 4);
}

TEST(Tracking, AKeyInTheMiddleIsTrackedBothWaysAndCanBeHeld) {
  const SyntheticTrial made = drifting();
  Tracks start{Track(14)};
  start[0][6] = moved(made.truth[0][6].value(), {}, {{2, 0, 0}});
  expect_all_good(on_cpu(made.trial, {.start = start}), made, 14);
  const TrackResult held = on_cpu(made.trial, {.start = start, .keep_keys = true});
  EXPECT_EQ(held.tracks[0][6], start[0][6]);
  EXPECT_THAT(held.poses[6].quality.flag, HasSubstr("fit best 2.0 mm"));
}

TEST(Tracking, SteadyMotionTakesFewerStepsAndAnImpactEndsThat) {
  const SyntheticTrial made = film(24, [](double t) {
    const double way = std::min(t, 32 - t);
    return SixNumbers{0.9 * way - 7, 0.02 * t * t - 5, 0.2 * t, way, t, -t};
  });
  const TrackOptions options{.start = made.start()};
  const auto steps_with = [&](const FitLimits& limits) {
    const std::unique_ptr<gpu::Device> cpu = gpu::open_device({.backend = gpu::Backend::kCpu});
    cpu->start_profile();
    expect_all_good(estimate(*cpu, made.trial, make_plan(made.trial, options, {}), options, {}, limits), made,
                    24);
    return cpu->profile().at("step_fits").launches;
  };
  EXPECT_LT(steps_with({}), 0.85 * steps_with({.steady_pixels = 0}));
}

TEST(Tracking, ARangeIsTrackedBackwardsByEachMethodAndCost) {
  const SyntheticTrial made = drifting(6);
  Tracks start{Track(6)};
  start[0][4] = made.truth[0][4];
  for (const auto& [method, cost] : {std::pair{Method::kAuto, Cost::kZncc},
                                     {Method::kAuto, Cost::kHausdorff},
                                     {Method::kSimplex, Cost::kAuto}}) {
    const TrackResult result = on_cpu(made.trial, {.method = method,
                                                   .cost = cost,
                                                   .first_frame = 4,
                                                   .last_frame = 2,
                                                   .start = start,
                                                   .guess = Guess::kPrevious,
                                                   .repeats = 2});
    EXPECT_EQ(accuracy_of(result, made.truth, made.trial, {1, 3}).good, 3) << static_cast<int>(cost);
    EXPECT_FALSE(result.tracks[0][1] || result.tracks[0][5]);
  }
}

TEST(Tracking, OneBoneOfSeveralIsTrackedWhileAnotherIsOnlyDrawn) {
  const SyntheticTrial made = synthesize(procedural_model(), {.size = 440, .motion = {.frames = 2}});
  const TrackResult result =
      on_cpu(made.trial, {.bones = {0}, .start = {made.start()[0], made.truth[1], {}}});
  expect_all_good(result, made, 2);
  EXPECT_FALSE(result.tracks[1][0]);
}

TEST(Tracking, AClickOrThreeLandmarksPlaceABone) {
  const SyntheticTrial made = forearm({.frames = 2});
  const auto sighting = [&](const Vec3& in_bone) {
    Sighting pixels;
    for (const Camera& camera : made.trial.cameras())
      pixels.emplace_back(project(camera, made.truth[0][1].value() * in_bone));
    return pixels;
  };
  const Vec3 centre = made.trial.bones[0].centre;
  expect_all_good(on_cpu(made.trial, {.hints = {.points = {{0, 1, sighting(centre + Vec3{2, 1, 3})}}}}), made,
                  2);
  Hints hints;
  for (const Vec3& axis : Mat3{}.rows)
    hints.landmarks.push_back({0, 1, centre + 15 * axis, sighting(centre + 15 * axis + Vec3{0.5, 0, 0})});
  expect_all_good(on_cpu(made.trial, {.hints = hints}), made, 2);
  hints.landmarks.pop_back();
  EXPECT_THAT(refusal([&] { on_cpu(made.trial, {.hints = hints}); }), HasSubstr("three"));
}

TEST(Tracking, ABoneThatIsHalfOutIsNotPulledToTheRim) {
  const SyntheticTrial made = forearm({.frames = 3, .placement = Placement::kHalfOut});
  const TrackResult result = on_cpu(made.trial, {.start = made.start()});
  EXPECT_EQ(accuracy_of(result, made.truth, made.trial).good, 3);
  EXPECT_LT(result.poses[1].share_in_view, 0.8);
}

TEST(Tracking, SlowlyABoneThatLeavesIsReportedAndFoundWhenItReturns) {
  const SyntheticTrial made =
      film(41, [](double t) { return SixNumbers{0, 90 - 0.225 * (t - 20) * (t - 20), 0, t, 0, 0}; });
  const TrackResult result = on_cpu(made.trial, {.start = made.start()});
  const Accuracy accuracy = accuracy_of(result, made.truth, made.trial);
  EXPECT_EQ(accuracy.wrong_flagged, accuracy.wrong());
  EXPECT_FALSE(result.tracks[0][20] || result.poses[20].quality.cost);
  for (const int frame : {0, 1, 2, 38, 39, 40}) {
    EXPECT_TRUE(
        error_of(result.poses[frame], result, made.truth, made.trial).value_or(PoseError{9, 9}).within())
        << frame;
    EXPECT_EQ(result.poses[frame].quality.flag, "") << frame;
  }
}

TEST(Tracking, BlankAndNoisyFramesAreFlaggedAndTheRestIsTracked) {
  SyntheticTrial made = drifting(20);
  Random random(1);
  change_frames(made.trial.views[0], [&](int index, Frame& frame) {
    if (index == 4) std::ranges::fill(frame.bytes, 0);
    if (index == 9) std::ranges::fill(frame.bytes, 255);
    if (index == 14)
      std::ranges::generate(frame.bytes, [&] { return static_cast<std::uint8_t>(random.bits()); });
  });
  const TrackResult result = on_cpu(made.trial, {.start = made.start()});
  for (const PoseReport& report : result.poses)
    EXPECT_EQ(report.suspect(), report.frame % 5 == 4 && report.frame < 19)
        << report.frame << ": " << report.quality.flag;
  EXPECT_GE(accuracy_of(result, made.truth, made.trial).good, 17);
  EXPECT_EQ(ranges_to_review(result.poses).size(), 3);
}

TEST(Tracking, AFrameThatOneCameraRepeatsIsFlagged) {
  SyntheticTrial made = drifting(8);
  const Frame repeated = *made.trial.views[1].video->read(4);
  change_frames(made.trial.views[1], [&](int index, Frame& frame) {
    if (index == 5) frame = repeated;
  });
  for (const PoseReport& report : on_cpu(made.trial, {.start = made.start()}).poses)
    EXPECT_EQ(report.quality.flag.starts_with("one camera repeats"), report.frame / 2 == 2) << report.frame;
}

TEST(Tracking, AWrongCalibrationThatIsHeldIsFlagged) {
  SyntheticTrial made = drifting(5);
  made.trial.views[1].camera.intrinsics[1][2] += 4;
  for (const PoseReport& report : on_cpu(made.trial, {.start = made.start(), .fixed_cameras = true}).poses)
    EXPECT_THAT(report.quality.flag, HasSubstr("camera"));
}

TEST(Tracking, AWrongBoneIsFlagged) {
  SyntheticTrial made = drifting(5);
  made.trial.bones[0] = solid(
      [](const Vec3& point) {
        return std::min(norm(point - Vec3{0, -7, 0}) - 10, norm(point - Vec3{-9, 9, 9}) - 7);
      },
      20);
  const TrackResult result = on_cpu(made.trial, {.start = made.start()});
  EXPECT_EQ(std::ranges::count_if(result.poses, &PoseReport::suspect), 5);
}

TEST(Tracking, ThreeCamerasWorkAndOneShowsItsPoorDepth) {
  SyntheticTrial made = forearm({.frames = 2}, 3);
  const TrackResult three = on_cpu(made.trial, {.start = made.start()});
  expect_all_good(three, made, 2);
  made.trial.views.resize(1);
  const TrackResult one = on_cpu(made.trial, {.start = made.start()});
  EXPECT_GT(one.poses[0].quality.uncertainty.value().mm, 5 * three.poses[0].quality.uncertainty.value().mm);
  const auto pixel = [&](const Tracks& tracks) {
    return project(made.trial.views[0].camera, tracks[0][1].value() * made.trial.bones[0].centre);
  };
  EXPECT_LT(std::hypot(pixel(one.tracks).x - pixel(made.truth).x, pixel(one.tracks).y - pixel(made.truth).y),
            0.5);
}

TEST(Tracking, AStartBehindTheSourceOrAtItDoesNoHarm) {
  const SyntheticTrial made = drifting(2);
  for (const double share : {0.95, 1.0, 1.5}) {
    const Tracks start{{Pose{.translation = share * source_position(made.trial.views[0].camera)}}};
    const Accuracy accuracy = accuracy_of(on_cpu(made.trial, {.start = start}), made.truth, made.trial);
    EXPECT_EQ(accuracy.good + accuracy.wrong_flagged, 2) << share;
  }
}

TEST(Tracking, AnEmptyVolumeIsAnError) {
  SyntheticTrial made = drifting(2);
  Volume volume = *made.trial.bones[0].volume;
  std::ranges::fill(volume.voxels, 0);
  made.trial.bones[0] = make_bone("nothing", volume);
  EXPECT_THAT(refusal([&] { on_cpu(made.trial, {.start = made.start()}); }),
              HasSubstr("nothing: the DRR is empty"));
}

TEST(Tracking, TheResultIsTheSameForAnyNumberOfThreads) {
  const SyntheticTrial made = drifting();
  // The start is so far off that a search is needed.
  const Tracks start{{pose_from_six({5, -9, 4, 20, 0, 0})}};
  EXPECT_EQ(on_cpu(made.trial, {.start = start, .threads = 1}).tracks,
            on_cpu(made.trial, {.start = start, .threads = 3}).tracks);
}

TEST(Tracking, AStopKeepsTheFinishedFramesOfEachMethod) {
  const SyntheticTrial made = drifting();
  for (const Method method : {Method::kAuto, Method::kSimplex}) {
    const std::stop_source source;
    const Job job{.on_progress =
                      [&](int done, int) {
                        if (done == 3) source.request_stop();
                      },
                  .stop = source.get_token()};
    const TrackResult result = on_cpu(made.trial, {.method = method, .start = made.truth}, job);
    EXPECT_TRUE(result.stopped);
    EXPECT_EQ(result.poses.size(), 3);
    EXPECT_EQ(accuracy_of(result, made.truth, made.trial).good, 3);
    EXPECT_FALSE(result.tracks[0][3]);
  }
}

TEST(Binning, SquaresAreSummedExactly) {
  const Frame frame{.width = 5, .height = 3, .bytes = {1, 2, 255, 255, 9, 3, 4, 255, 254, 9, 9, 9, 9, 9, 9}};
  const Frame small = summed(frame, 2);
  EXPECT_EQ(std::tuple(small.width, small.height, small.white, small.at(0, 0), small.at(1, 0)),
            std::tuple(2, 1, 1020, 10, 1019));
  EXPECT_FALSE(can_be_summed({.bytes_per_sample = 2, .white = 65535}, 2));
}

TEST(RealData, TheWristIsTrackedFromItsStartingPoses) {
  SKIP_WITHOUT_REAL_DATA();
  const SyntheticTrial wrist{load_trial(real_data("wrist/wrist.cfg"), {}),
                             read_tracks(real_data("wrist/reference.tra"))};
  expect_all_good(
      on_cpu(wrist.trial, {.bones = {0, 1, 3}, .start = read_tracks(real_data("wrist/start.tra"))}), wrist,
      9);
}

TEST(RealData, SlowlyTheWristIsFoundWithNoStart) {
  SKIP_WITHOUT_REAL_DATA();
  const SyntheticTrial wrist{load_trial(real_data("wrist/wrist.cfg"), {}),
                             read_tracks(real_data("wrist/reference.tra"))};
  expect_all_good(on_cpu(wrist.trial, {}), wrist, 12);
}

TEST(RealData, SlowlyTheKneeImplantIsFoundWithNoStart) {
  SKIP_WITHOUT_REAL_DATA();
  const Trial trial = load_trial(real_data("knee-implant/knee.cfg"), {});
  const Accuracy accuracy =
      accuracy_of(on_cpu(trial, {}), read_tracks(real_data("knee-implant/reference.tra")), trial, {2, 3});
  EXPECT_GE(accuracy.good, 76);
  EXPECT_LE(accuracy.good_flagged, 7);
}

TEST(RealData, SlowlyHardMotionOfTheWristIsFollowed) {
  SKIP_WITHOUT_REAL_DATA();
  SynthOptions options = SynthOptions::hard();
  options.size = 880;
  options.bones = {0, 1, 3};
  const SynthModel model = model_from_trial(load_trial(real_data("wrist/wrist.cfg"), {}),
                                            read_tracks(real_data("wrist/reference.tra")), options.bones);
  const SyntheticTrial made = synthesize(model, options);
  const Accuracy accuracy = accuracy_of(on_cpu(made.trial, {.start = made.start()}), made.truth, made.trial);
  EXPECT_GE(accuracy.good, 0.9 * 180);
  EXPECT_GE(accuracy.wrong_flagged, 0.9 * accuracy.wrong());
  EXPECT_LE(accuracy.good_flagged, 0.1 * accuracy.good);
}

}  // namespace
}  // namespace bonetrack::test
