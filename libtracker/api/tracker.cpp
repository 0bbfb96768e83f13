#include "include/bonetrack/tracker.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/backends.h"
#include "libtracker/api/bridge.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/batch_scorer.h"
#include "libtracker/workflows/calibration_output.h"
#include "libtracker/workflows/check.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/drawn_poses.h"
#include "libtracker/workflows/held_project.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/tools.h"
#include "libtracker/workflows/track_request.h"

namespace bonetrack {
namespace {

std::unique_ptr<gpu::Device> open_chosen(const v1::DeviceChoice& choice, const v1::Job& job) {
  check_value(backend_option(), choice.backend);
  if (choice.threads < 0 || choice.threads > 1024 || choice.index.value_or(0) < 0)
    throw InputError("the threads must be 0 to 1024, and a device's index cannot be negative");
  return gpu::open_device(
      {.backend = gpu::backend_named(choice.backend), .index = choice.index, .threads = choice.threads},
      job.on_warning);
}

TrackOptions own_options(const v1::TrackOptions& options, int threads) {
  return settings_from<TrackOptions>(
      {{"--method", {options.method}},
       {"--cost", {options.cost}},
       {"--tolerance", {tolerance_text({options.tolerance_mm, options.tolerance_degrees})}}},
      {.first_frame = options.first_frame,
       .last_frame = options.last_frame,
       .bones = options.bones,
       .start = from_public(options.start),
       .keep_keys = options.keep_keys,
       .fixed_cameras = options.fixed_cameras,
       .seed = options.seed,
       .threads = threads});
}

v1::TrackResult public_result(const TrackResult& result) {
  v1::TrackResult all{.tracks = to_public(result.tracks), .stopped = result.stopped};
  for (const PoseReport& pose : result.poses) {
    all.reports.push_back({pose.frame, pose.bone, pose.suspect(), pose.quality.flag, pose.quality.cost});
    if (!pose.quality.uncertainty) continue;
    all.reports.back().uncertainty_mm = pose.quality.uncertainty->mm;
    all.reports.back().uncertainty_degrees = pose.quality.uncertainty->degrees;
  }
  return all;
}

}  // namespace

namespace v1 {

struct Tracker::State {
  bonetrack::Trial trial;
  int threads;
  std::unique_ptr<gpu::Device> device;
  BatchScorer scorer{*device, trial};
  std::map<std::array<int, 2>, ClassicScene> scenes{};  ///< For rendering, by the images' size.

  ClassicScene& scene_for(const Camera& camera) {
    bonetrack::Trial sized = trial;
    sized.render_size = {camera.width, camera.height};
    sized.background_threshold.reset();
    return scenes.try_emplace(sized.render_size, *device, sized).first->second;
  }
};

Tracker::Tracker(const Trial& trial, const DeviceChoice& device, const Job& job)
    : state_(new State{TrialAccess::unwrap(trial), device.threads,
                       with_public_errors([&] { return open_chosen(device, job); })}) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

std::string Tracker::device() const {
  return fmt::format("{}: {}", gpu::name_of(state_->device->info().backend), state_->device->info().name);
}

TrackResult TrackerAccess::track(Tracker& tracker, const TrackOptions& options, const OptionValues& more,
                                 const Job& job) {
  return with_public_errors([&] {
    const Tracker::State& state = *tracker.state_;
    const bonetrack::Job own_job = from_public(job);
    Loaded loaded = loaded_from(state.trial);
    RunFiles files;
    apply(settings_from<FilterFiles>(more), loaded, files);
    const bonetrack::Trial& trial = loaded.trial;
    bonetrack::TrackOptions own =
        track_options_from(more, trial, own_job, own_options(options, state.threads));
    const auto folder = more.find(calibrations_option().key());
    const CalibrationOutput calibrations(folder == more.end() ? "" : path_from_utf8(folder->second.back()),
                                         loaded, files, own.fixed_cameras);
    keep_to_common_frames(own, trial);
    const SharedRig given = from_public(options.cameras, trial);
    const SharedRig chosen =
        choose_rig(own, trial, given, own.fixed_cameras ? std::optional(given) : std::nullopt);
    const bonetrack::TrackResult found = bonetrack::track(*state.device, trial, own, own_job);

    const SharedRig rig = rig_found(found, own, chosen);
    const std::vector<bonetrack::Finding> findings = bare_findings(trial, found, rig);
    for (const bonetrack::Finding& finding : findings) own_job.warn(finding.text());
    calibrations.save(rig, found.stopped, own_job);
    if (!calibrations.is_wanted() && rig != given)
      warn_of_lost_rig("the result's bare tracks", {rig}, own_job);
    TrackResult result = public_result(found);
    result.cameras = to_public(rig, found.cameras, trial);
    result.findings = to_public(findings);
    return result;
  });
}

Tracks poses_to_draw(const Trial& trial, const TrackResult& result, int camera) {
  return with_public_errors([&] {
    const bonetrack::Trial& own = TrialAccess::unwrap(trial);
    check_index("camera", camera, own.views.size());
    const SharedRig rig = from_public(result.cameras, own);
    std::vector<BoneTrack> bones;
    for (const bonetrack::Track& poses : from_public(result.tracks)) {
      BoneTrack& records = bones.emplace_back();
      for (int frame = 0; frame < std::ssize(poses); ++frame) records.put(frame, poses[frame], {}, rig);
    }
    return to_public(drawn_poses(own, {"", std::move(bones)})[camera]);
  });
}

void write_calibrations(const std::filesystem::path& folder, const Trial& trial, const TrackResult& result) {
  with_public_errors([&] {
    if (folder.empty()) throw bonetrack::InputError("the calibrations' folder has no name");
    const Loaded loaded = loaded_from(TrialAccess::unwrap(trial));
    const SharedRig rig = from_public(result.cameras, loaded.trial);
    RunFiles files;
    CalibrationOutput(folder, loaded, files).save(rig, false, {});
  });
}

TrackResult Tracker::track(const TrackOptions& options, const Job& job) {
  return TrackerAccess::track(*this, options, {}, job);
}

Image Tracker::render(int bone, int camera, const Pose& pose) {
  return with_public_errors([&] {
    check_index("bone", bone, state_->trial.bones.size());
    check_index("camera", camera, state_->trial.views.size());
    ClassicScene& scene = state_->scene_for(state_->trial.views[camera].camera);
    bonetrack::Image drr = scene.drr(bone, camera, from_public(pose), false).download();
    return Image{drr.width, drr.height, std::move(drr.values)};
  });
}

std::vector<std::vector<std::optional<double>>> Tracker::score(int bone, int frame,
                                                               const std::vector<Pose>& poses,
                                                               const std::string& cost, const Job& job) {
  // Enough to fill a GPU, and few enough to bound its memory and the wait after a stop request.
  constexpr std::size_t kPosesAtOnce = 128;
  return with_public_errors([&] {
    check_index("bone", bone, state_->trial.bones.size());
    check_index("frame", frame, state_->trial.frame_count());
    const Cost kind = settings_from<CostSettings>({{"--cost", {cost}}}).cost;
    const auto cameras = std::ssize(state_->trial.views);
    std::vector<std::vector<std::optional<double>>> rows;
    while (rows.size() < poses.size() && !job.stop.stop_requested()) {
      std::vector<bonetrack::Pose> batch;
      for (std::size_t i = rows.size(); i < std::min(poses.size(), rows.size() + kPosesAtOnce); ++i)
        batch.push_back(from_public(poses[i]));
      const std::vector<std::optional<double>> costs = state_->scorer.costs(bone, frame, batch, kind);
      for (auto row = costs.begin(); row != costs.end(); row += cameras)
        rows.emplace_back(row, row + cameras);
      if (job.on_progress) job.on_progress(static_cast<int>(rows.size()), static_cast<int>(poses.size()));
    }
    return rows;
  });
}

}  // namespace v1
}  // namespace bonetrack
