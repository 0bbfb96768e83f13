#include "bench/workloads.h"

#include <fmt/core.h>

#include <chrono>
#include <stdexcept>

#include "bench/batches.h"
#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/base/random.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/platform/process.h"
#include "libtracker/registration/matcher.h"
#include "libtracker/workflows/track.h"

namespace bonetrack::bench {
namespace {

double time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// For short work: warms up, and by default repeats for about a second.
std::vector<double> repeated(const std::function<void()>& work, int repeats) {
  for (double warm = 0; warm < 0.2;) warm += time_of(work);
  std::vector<double> seconds;
  for (double total = 0; repeats > 0 ? std::ssize(seconds) < repeats : (total < 1 || seconds.size() < 5);
       total += seconds.back())
    seconds.push_back(time_of(work));
  return seconds;
}

/// For long work: a GPU is warmed up and repeats three times, a processor runs once.
int repeats_of_long_work(const gpu::Device& device, int repeats, const std::function<void()>& warm_up) {
  if (device.info().backend != gpu::Backend::kCpu) warm_up();
  if (repeats > 0) return repeats;
  return device.info().is_gpu ? 3 : 1;
}

Timing time_drr(gpu::Device& device, const Posed& stills, int repeats) {
  ClassicScene scene(device, drr_trial(stills));
  ClassicScorer scorer(scene);
  const std::vector<Pose> poses = poses_near_first(stills);
  const auto work = [&] {
    scorer.cast(0, poses);
    device.finish();
  };
  return {repeated(work, repeats), fmt::format("{} DRRs", kBatch), kBatch, "DRRs"};
}

Timing time_cost(gpu::Device& device, const Posed& stills, int repeats) {
  ClassicScene scene(device, stills.trial);
  ClassicScorer scorer(scene);
  scene.set_frame(0);
  const std::vector<Pose> poses = poses_near_first(stills);
  return {repeated([&] { scorer.costs(0, poses, ClassicCost::kNcc); }, repeats),
          fmt::format("{} poses", kBatch), kBatch, "poses"};
}

Timing time_zncc(gpu::Device& device, const Posed& stills, int repeats) {
  Matcher matcher(device, stills.trial, {0}, common_focus(stills.trial.cameras()), 1);
  FrameSet frames;
  for (const View& view : stills.trial.views) frames.push_back(view.video->read(0));
  matcher.pyramid().load({&frames, 1});
  std::vector<Hypothesis> hypotheses;
  for (const Pose& pose : poses_near_first(stills))
    hypotheses.push_back({.pose = pose, .role = Role::kMeasured});
  return {repeated([&] { matcher.refine(hypotheses, {.cost = MatchCost::kZncc}); }, repeats),
          fmt::format("{} poses", kBatch), kBatch, "poses"};
}

Timing time_swarm(gpu::Device& device, const Posed& stills, int repeats) {
  ClassicScene scene(device, stills.trial);
  ClassicScorer scorer(scene);
  const auto start_of = [&](int bone, int frame) { return stills.start[bone][frame].value_or(Pose{}); };
  scene.set_frame(0);
  for (const int bone : stills.bones) scorer.measure(bone, start_of(bone, 0), ClassicCost::kNcc);
  repeats = repeats_of_long_work(device, repeats, [&] { scorer.optimise(0, start_of(0, 0), {}); });
  Timing timing{.each = "bone and frame", .item_name = "poses"};
  TrackResult result{.tracks = stills.start};
  for (int run = 0; run < repeats * stills.trial.frame_count(); ++run) {
    const int frame = run % stills.trial.frame_count();
    scene.set_frame(frame);
    for (const int bone : stills.bones) {
      const ClassicOptions options{.seed = Random(1, frame * 1024ULL + bone).bits()};
      timing.seconds.push_back(time_of(
          [&] { result.tracks[bone][frame] = scorer.optimise(bone, start_of(bone, frame), options).pose; }));
      if (run == frame) result.poses.push_back({frame, bone});
    }
  }
  timing.accuracy = accuracy_of(result, stills.truth, stills.trial);
  return timing;
}

Timing time_track(gpu::Device& device, const Posed& video, int repeats) {
  const TrackOptions options{.start = video.start};
  TrackResult result;
  const auto work = [&] { result = track(device, video.trial, options); };
  Timing timing{.each = "bone and frame", .item_name = "poses"};
  for (repeats = repeats_of_long_work(
           device, repeats, [&] { track(device, video.trial, {.last_frame = 0, .start = video.start}); });
       repeats > 0; --repeats) {
    timing.seconds.push_back(time_of(work) / static_cast<double>(video.trial.bones.size()) /
                             video.trial.frame_count());
  }
  timing.accuracy = accuracy_of(result, video.truth, video.trial);
  return timing;
}

Timing time_process(gpu::Device& device, const TrialFiles& files, int repeats,
                    std::vector<std::string> arguments) {
  const std::filesystem::path out = files.trial.parent_path() / "out.tra";
  arguments.insert(arguments.begin(),
                   {own_program().string(), "track", files.trial.string(), "-o", out.string()});
  if (!files.start.empty()) arguments.insert(arguments.end(), {"--start", files.start.string()});
  const int frames = files.made.frame_count();
  Timing timing{.each = fmt::format("{} frames", frames), .items = 1.0 * frames, .item_name = "frames"};
  const auto run = [&] {
    const std::filesystem::path log = files.trial.parent_path() / "track.log";
    if (Child(arguments, log).wait().exit_code != 0)
      throw InputError("`bonetrack track` failed in the benchmark, and said:\n" + read_head(log, 4096));
  };
  for (repeats = repeats_of_long_work(device, repeats, [] {}); repeats > 0; --repeats)
    timing.seconds.push_back(time_of(run));
  TrackResult result{.tracks = read_tracks(out)};
  for (int i = 0; i < frames * std::ssize(result.tracks); ++i)
    result.poses.push_back({i % frames, i / frames});
  timing.accuracy = accuracy_of(result, files.truth, files.made);
  return timing;
}

Timing time_find(gpu::Device& device, const Posed& stills, int repeats) {
  const auto find = [&](int frame) {
    return track(device, stills.trial, {.first_frame = frame, .last_frame = frame, .bones = stills.bones});
  };
  Timing timing{.each = "bone and frame", .item_name = "poses"};
  TrackResult all{.tracks = stills.start};
  const int frames = stills.trial.frame_count();
  const int runs = frames * repeats_of_long_work(device, repeats, [&] { find(0); });
  for (int run = 0; run < runs; ++run) {
    TrackResult result;
    timing.seconds.push_back(time_of([&] { result = find(run % frames); }) /
                             static_cast<double>(stills.bones.size()));
    for (const PoseReport& report : result.poses) {
      all.tracks[report.bone][report.frame] = result.tracks[report.bone][report.frame];
      if (run < frames) all.poses.push_back(report);
    }
  }
  timing.accuracy = accuracy_of(all, stills.truth, stills.trial);
  return timing;
}

}  // namespace

Timing run_workload(const std::string& name, gpu::Device& device, BenchData& data, int repeats,
                    const std::vector<std::string>& device_flags) {
  if (name == "drr") return time_drr(device, data.stills(), repeats);
  if (name == "cost") return time_cost(device, data.stills(), repeats);
  if (name == "zncc") return time_zncc(device, data.stills(), repeats);
  if (name == "swarm") return time_swarm(device, data.stills(), repeats);
  if (name == "track") return time_track(device, data.video(), repeats);
  if (name == "trial") return time_process(device, data.video_files(), repeats, device_flags);
  if (name == "skeleton") return time_process(device, data.skeleton_files(), repeats, device_flags);
  if (name == "find") return time_find(device, data.stills(), repeats);
  throw std::invalid_argument("there is no workload " + name);
}

}  // namespace bonetrack::bench
