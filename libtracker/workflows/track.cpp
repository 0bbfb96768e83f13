#include "libtracker/workflows/track.h"

#include <algorithm>
#include <chrono>

#include "libtracker/autoscoper/classic_pass.h"
#include "libtracker/estimation/estimate.h"
#include "libtracker/estimation/quality_flags.h"
#include "libtracker/workflows/read_watch.h"

namespace bonetrack {
namespace {

constexpr int kWindowFrames = 8;

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool has_pose(const Track& track) {
  return std::ranges::any_of(track, [](const auto& pose) { return pose.has_value(); });
}

/// The classic methods need a start and cannot judge themselves, so the automatic one does both for them.
TrackResult track_classically(Matcher& matcher, Plan plan, const TrackOptions& options, const Job& job) {
  const Trial& trial = matcher.trial();
  const TrackOptions helping{.seed = options.seed, .threads = options.threads};
  const Job quiet{.on_warning = job.on_warning, .stop = job.stop};
  Plan automatic = plan;
  automatic.cost = Cost::kAuto;
  if (!std::ranges::all_of(plan.bones, [&](int bone) { return has_pose(plan.starts[bone]); })) {
    const Tracks found =
        estimate(matcher, automatic, helping, {.on_progress = job.on_progress, .stop = job.stop}).tracks;
    for (const int bone : plan.bones) {
      if (!has_pose(plan.starts[bone])) plan.starts[bone] = found[bone];
    }
  }
  ClassicPass pass = run_classic(matcher.device(), trial, plan, options, job);
  automatic.starts = pass.tracks;
  automatic.clicks.clear();
  const Survey survey = run_passes(matcher, automatic, helping, quiet);
  TrackResult result{.tracks = std::move(pass.tracks)};
  if (options.keep_keys) restore_keys(plan, result.tracks);
  result.poses = judge_poses(trial, matcher.models(), survey, result.tracks);
  for (PoseReport& report : result.poses) {
    const auto cost = pass.costs.find({report.bone, report.frame});
    report.cost = cost == pass.costs.end() ? std::nullopt : std::optional(cost->second);
  }
  return result;
}

}  // namespace

TrackResult track(gpu::Device& device, const Trial& trial, const TrackOptions& options, const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  const Plan plan = make_plan(trial, options, job);
  const ReadWatch watch(trial);
  Matcher matcher(device, watch.trial(), plan.bones, plan.focus,
                  std::min(kWindowFrames, static_cast<int>(plan.frames.size())));
  const double setup_seconds = seconds_since(start);
  const bool classic = plan.cost == Cost::kNcc || plan.cost == Cost::kSad;
  TrackResult result =
      classic ? track_classically(matcher, plan, options, job) : estimate(matcher, plan, options, job);
  result.stopped = job.stopped();
  if (!result.stopped) watch.warn_if_incomplete(plan.frames, job);
  result.setup_seconds = setup_seconds;
  result.tracking_seconds = seconds_since(start) - setup_seconds;
  return result;
}

}  // namespace bonetrack
