#include "libtracker/estimation/estimate.h"

#include <chrono>
#include <future>

#include "libtracker/base/parallel.h"
#include "libtracker/base/statistics.h"
#include "libtracker/estimation/adjustment.h"
#include "libtracker/estimation/appearance.h"
#include "libtracker/estimation/frame_reader.h"
#include "libtracker/estimation/neighbouring_frames.h"
#include "libtracker/estimation/passes.h"
#include "libtracker/estimation/quality_flags.h"
#include "libtracker/estimation/rig_estimate.h"

namespace bonetrack {
namespace {

constexpr int kWindowFrames = 8;
/// The rig's step is linear, and a late camera's is not.
constexpr int kMostRigSteps = 4;
/// A velocity takes three frames, also at the end of a trial.
constexpr int kMotionReachFrames = 2;

using GoesOn = std::function<bool(const Survey& so_far)>;

class Estimator {
 public:
  Estimator(const FitContext& context, const Plan& plan, const TrackOptions& options)
      : context_(context),
        plan_(&plan),
        options_(&options),
        survey_{.first_frame = std::ranges::min(plan.frames),
                .frame_count = static_cast<int>(plan.frames.size())},
        evidence_{context.skeleton, &survey_, context.limits},
        geometry_(context.matcher->trial(), options.rig) {
    survey_.parallaxes.resize(survey_.frame_count);
    survey_.measurements.resize(context.skeleton->count());
    for (const int piece : context.skeleton->order()) survey_.measurements[piece].resize(survey_.frame_count);
  }
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;
  ~Estimator() = default;

  /// Each pass is followed by the adjustment. While that moves the views, all is matched again; then a pass
  /// the other way tries what is still suspect. Returns false if `goes_on` has ended it after the first
  /// frames.
  bool survey(const GoesOn& goes_on) {
    bool is_given_up = false;
    Pass pass{.trajectories = &trajectories_,
              .goes_on = [&] { return !(is_given_up = goes_on && !goes_on(survey_)); },
              .on_search = options_->on_search};
    for (int index = 0; index < context_.limits->most_passes; ++index) {
      const ViewGeometry used = geometry_;
      const bool knew_motion = !trajectories_.empty();
      pass.geometry = &used;
      const bool changed = run_pass(context_, *plan_, *options_, pass, survey_);
      if (is_given_up) return false;
      pass.goes_on = {};
      if (changed || index == 0) adjust();
      const bool moved = views_have_moved(used, knew_motion);
      const bool has_strayed = !moved && !is_rig_faulty() && !pass.trusts_rig && has_needless_parallax();
      if (context_.job->stopped() || (!pass.afresh && !moved)) break;
      pass.backwards = !pass.backwards;
      pass.afresh = moved || has_strayed;
      pass.trusts_rig = !moved && (pass.trusts_rig || has_strayed);
    }
    return true;
  }

  TrackResult result() {
    const Skeleton& skeleton = *context_.skeleton;
    Solution solution{.unsmoothed = trajectories_, .rig_is_faulty = is_rig_faulty()};
    solution.rig_is_unchecked = context_.job->stopped() && frames_to_borrow() > 0 && !holds_rig();
    solution.doubts.resize(skeleton.count());
    const ViewGeometry geometry = is_rig_faulty() ? geometry_.with_open_parallax() : geometry_;
    Adjustment adjustment(evidence_, geometry, trajectories_);
    adjustment.add_joints();
    // The priors give way at a key that is off the curve, so they must see it.
    for_each_key([&](int bone, int index, const Pose& key) { trajectories_[bone].poses[index] = key; });
    if (options_->temporal_smoothing) adjustment.add_motion_priors();
    std::vector<Fitted> fitted(plan_->bones.size());
    const int count = static_cast<int>(fitted.size());
    parallel_for(count, [&](int i) {
      const int bone = plan_->bones[i];
      fitted[i] = {bone, &solution.unsmoothed[bone], options_->keep_keys ? nullptr : &trajectories_[bone],
                   adjustment.covariances(bone), adjustment.joints(bone)};
    });
    for_each_key([&](int bone, int index, const Pose& key) { adjustment.hold(bone, index, key); });
    if (options_->contact) adjustment.add_contact();
    adjustment.solve();

    RigDoubt doubt =
        options_->fixed_cameras ? RigDoubt{std::vector<double>(geometry_.camera_count())} : rig_.doubt;
    doubt.place_variance = std::pow(faulty_pixels_ * skeleton.pixel_mm(), 2);
    parallel_for(count, [&](int i) {
      solution.doubts[fitted[i].piece] = doubts_of(evidence_, geometry, fitted[i], doubt);
    });
    solution.tracks = tracks();
    TrackResult result{
        .poses = judge_poses(evidence_, solution, context_.matcher->trial().cameras(), options_->tolerance),
        .cameras = rig_.reports};
    result.tracks = std::move(solution.tracks);
    result.apparent_sizes.assign(result.tracks.size(), 1);
    for (const int bone : plan_->bones)
      result.apparent_sizes[bone] = apparent_size(evidence_, geometry_, bone, solution.unsmoothed[bone]);
    if (geometry_.rig() != Rig(geometry_.camera_count())) result.rig = geometry_.rig();
    for (PoseReport& report : result.poses) {
      const auto fit = survey_.outline_fits.find({report.bone, report.frame});
      if (plan_->cost == Cost::kHausdorff)
        report.quality.cost =
            fit == survey_.outline_fits.end() ? std::nullopt : std::optional(fit->second.second);
    }
    return result;
  }

  /// At each end of a run that is too short for its rig; 0 if it is not.
  [[nodiscard]] int frames_to_borrow() const {
    const FitLimits& limits = *context_.limits;
    const auto followed =
        std::ranges::count_if(survey_.measurements[plan_->bones.front()],
                              [](const Measurement& one) { return one.standing != Standing::kPending; });
    for (int camera = 0; camera < geometry_.camera_count(); ++camera) {
      const CameraReport& measured = rig_.reports[camera];
      const bool is_faulty = measured.correction_pixels >= limits.faulty_pixels ||
                             std::abs(measured.time_offset_frames) > limits.in_step_frames;
      if (!holds_rig() && is_faulty && followed <= limits.timing_reach_frames)
        return limits.timing_reach_frames;
    }
    for (int camera = 0; camera < geometry_.camera_count(); ++camera) {
      if (std::abs(geometry_.fraction(camera)) > limits.in_step_frames && followed <= kMotionReachFrames)
        return kMotionReachFrames;
    }
    return 0;
  }

 private:
  [[nodiscard]] bool is_rig_faulty() const { return faulty_pixels_ > 0; }
  [[nodiscard]] bool holds_rig() const { return options_->fixed_cameras || options_->keep_keys; }

  [[nodiscard]] double pixels_between(const Staging& before, const Staging& after) const {
    return views_moved_mm(*context_.skeleton, before, after) / context_.skeleton->pixel_mm();
  }

  /// A pass that did not know the motion took each exposure for its frame's.
  [[nodiscard]] bool views_have_moved(const ViewGeometry& used, bool knew_motion) const {
    Rig rig = used.rig();
    for (int camera = 0; camera < used.camera_count(); ++camera) {
      if (used.whole_frames(camera) != geometry_.whole_frames(camera)) return true;
      if (!knew_motion) rig[camera].time_offset_frames -= used.fraction(camera);
    }
    const ViewGeometry assumed(context_.matcher->trial(), rig);
    return pixels_between({&assumed, &trajectories_}, {&geometry_, &trajectories_}) >
           context_.limits->remeasure_pixels;
  }

  /// Where one view shows little, the parallax that the pieces share strays, and drags them along the other's
  /// rays. To be asked of a rig that needs no correction.
  [[nodiscard]] bool has_needless_parallax() const {
    std::vector<double> pixels;
    for (const float mm : survey_.parallaxes) pixels.push_back(std::abs(mm) / context_.skeleton->pixel_mm());
    return quantile(pixels, 1 - context_.limits->stray_parallax_share) >
           context_.limits->stray_parallax_pixels;
  }

  void fit_frames(const ViewGeometry& geometry, Trajectories& trajectories) const {
    Adjustment adjustment(evidence_, geometry, trajectories);
    adjustment.add_joints();
    adjustment.solve();
  }

  /// The poses and the rig in turn, with no priors on motion.
  void adjust() {
    const Skeleton& skeleton = *context_.skeleton;
    trajectories_ = trajectories_of(skeleton, survey_, *context_.limits);
    fit_frames(geometry_, trajectories_);
    ViewGeometry geometry = geometry_;
    Trajectories trajectories = trajectories_;
    for (int step = 0; step < kMostRigSteps; ++step) {
      rig_ = estimate_rig(evidence_, geometry, trajectories);
      if (rig_.rig == geometry.rig()) break;
      const ViewGeometry before = std::exchange(geometry, {context_.matcher->trial(), rig_.rig});
      fit_frames(geometry, trajectories);
      if (pixels_between({&before, &trajectories}, {&geometry, &trajectories}) <
          context_.limits->negligible_pixels)
        break;
    }
    // With the poses of each, so that it does not count if the two only put the world elsewhere.
    const double pixels =
        holds_rig() ? pixels_between({&geometry_, &trajectories_}, {&geometry, &trajectories}) : 0;
    faulty_pixels_ = pixels > context_.limits->faulty_pixels ? pixels : 0;
    if (!holds_rig()) {
      geometry_ = geometry;
      trajectories_ = std::move(trajectories);
    } else if (is_rig_faulty()) {
      trajectories_ = trajectories_of(skeleton, survey_, *context_.limits);
      fit_frames(geometry_.with_open_parallax(), trajectories_);
    }
    for (const int piece : skeleton.order()) {
      for (int index = 0; index < survey_.frame_count; ++index) {
        if (trajectories_[piece].run_at(index) != nullptr)
          survey_.measurements[piece][index].pose = trajectories_[piece].poses[index];
      }
    }
  }

  void for_each_key(const std::function<void(int bone, int index, const Pose& key)>& visit) const {
    for (const int bone : plan_->bones) {
      for (const int frame : plan_->frames) {
        if (options_->keep_keys && plan_->keys[bone][frame])
          visit(bone, frame - survey_.first_frame, *plan_->keys[bone][frame]);
      }
    }
  }

  [[nodiscard]] Tracks tracks() const {
    Tracks tracks(plan_->keys.size(), Track(context_.matcher->trial().frame_count()));
    for (const int bone : plan_->bones) {
      for (const Run& run : trajectories_[bone].runs)
        std::copy_n(&trajectories_[bone].poses[run.first], run.count,
                    &tracks[bone][survey_.first_frame + run.first]);
    }
    for (const auto& [place, fit] : survey_.outline_fits) tracks[place.first][place.second] = fit.first;
    for_each_key(
        [&](int bone, int index, const Pose& key) { tracks[bone][survey_.first_frame + index] = key; });
    return tracks;
  }

  FitContext context_;
  const Plan* plan_;
  const TrackOptions* options_;
  Survey survey_;
  Evidence evidence_;
  ViewGeometry geometry_;
  Trajectories trajectories_;
  RigEstimate rig_;
  double faulty_pixels_ = 0;  ///< The correction that a faulty rig needs and may not have; otherwise 0.
};

struct Attempt {
  TrackResult result{};
  int frames_to_borrow = 0;
};

/// Empty if it was given up.
std::optional<Attempt> attempt(gpu::Device& device, const Trial& trial, const Plan& plan,
                               const TrackOptions& options, const Job& job, const FitLimits& limits,
                               const GoesOn& goes_on = {}) {
  const auto start = std::chrono::steady_clock::now();
  std::future<std::vector<Field>> fields =
      std::async(std::launch::async, find_fields, std::cref(trial), options.threads);
  const Pieces pieces = pieces_of(trial, plan);
  Matcher matcher(device, pieces.trial, pieces.listed, plan.focus,
                  std::min(kWindowFrames, static_cast<int>(plan.frames.size())), pieces.helpers());
  const Skeleton skeleton(pieces, matcher.models(), plan);
  matcher.pyramid().set_fields(fields.get());
  const std::chrono::duration<double> setup = std::chrono::steady_clock::now() - start;
  Estimator estimator({&matcher, &skeleton, &limits, &job}, plan, options);
  if (!estimator.survey(goes_on)) return std::nullopt;
  TrackResult result = estimator.result();
  result.setup_seconds = setup.count();
  return Attempt{std::move(result), estimator.frames_to_borrow()};
}

TrackResult with_borrowed_frames(Attempt first, gpu::Device& device, const Trial& trial, const Plan& plan,
                                 TrackOptions options, const Job& job, const FitLimits& limits) {
  const std::optional<Plan> wide = widened(plan, first.frames_to_borrow, trial.frame_count());
  if (!wide || job.stopped()) return std::move(first.result);

  options.on_pose = {};
  TrackResult again = attempt(device, trial, *wide, options, {.stop = job.stop}, limits).value().result;
  if (job.stopped()) {
    for (PoseReport& report : first.result.poses) report.quality.flag = kStoppedFlag;
    return std::move(first.result);
  }
  narrow(again, plan);
  again.setup_seconds += first.result.setup_seconds;
  return again;
}

}  // namespace

TrackResult estimate(gpu::Device& device, const Trial& trial, const Plan& plan, const TrackOptions& options,
                     const Job& job, const FitLimits& limits) {
  Appearance appearance = options.finds_appearance ? given_appearance(trial, plan.bones) : Appearance{};
  Trial seen = with_appearance(trial, appearance);
  // Most trials are as they are loaded, and pay nothing for the doubt.
  std::optional<Attempt> first = attempt(device, seen, plan, options, job, limits, [&](const Survey& so_far) {
    if (!options.finds_appearance || job.stopped()) return true;
    const Appearance found = bears_out_polarity(trial, plan, so_far, limits)
                                 ? find_appearance(device, trial, started_where_found(plan, so_far, limits),
                                                   limits, job, Polarities::kNone)
                                 : find_appearance(device, trial, plan, limits, job, Polarities::kOpen);
    return job.stopped() || std::exchange(appearance, found) == found;
  });
  if (!first) {
    seen = with_appearance(trial, appearance);
    first = attempt(device, seen, plan, options, job, limits);
  }
  TrackResult result =
      with_borrowed_frames(std::move(first.value()), device, seen, plan, options, job, limits);
  result.appearance = std::move(appearance);
  return result;
}

}  // namespace bonetrack
