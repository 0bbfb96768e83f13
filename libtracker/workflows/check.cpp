#include "libtracker/workflows/check.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/statistics.h"
#include "libtracker/estimation/appearance.h"
#include "libtracker/estimation/estimate.h"
#include "libtracker/estimation/glance.h"
#include "libtracker/estimation/size_fit.h"
#include "libtracker/workflows/misfit.h"
#include "libtracker/workflows/mistakes.h"
#include "libtracker/workflows/remedy.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/run_rig.h"

namespace bonetrack {
namespace {

/// Enough motion to tell a late camera from a knocked one.
constexpr int kStretchFrames = 24;
constexpr int kSizedFrames = 3;
constexpr std::size_t kSizedBones = 3;
constexpr int kMostGrossMistakes = 3;
/// For the progress.
constexpr int kUsualSteps = 40;

/// Voxel sizes are wrong if they are off by this share.
constexpr double kSizeError = 0.018;
/// The share of the cost that a remedy must take away.
constexpr double kLeastGain = 0.02;

void state_rig(const Loaded& loaded, const TrackResult& result, const SharedRig& applied, Project& mended,
               std::vector<Finding>& findings) {
  for (Finding finding : rig_findings(loaded.trial, result.cameras, applied)) {
    if (!result.rig.empty() && is_same_rig(applied, rig_found(result, {}, nullptr))) {
      state_correction(finding, loaded.trial, result.cameras, applied, mended);
      finding.remedy.clear();
    }
    findings.push_back(std::move(finding));
  }
}

/// What a remedy starts from: the flags that the trial was opened with are not in its file.
const Project& stored(const Loaded& loaded) {
  return loaded.snapshot ? loaded.snapshot->project : loaded.project;
}

/// The trial as far as it has been mended, and how it then tracks.
class Check {
 public:
  Check(gpu::Device& device, const Loaded& given, const TrackOptions& options, const Job& job)
      : device_(&device),
        job_(&job),
        quiet_{.stop = job.stop},
        given_(&given),
        now_{given.project, given.trial},
        options_{.first_frame = options.first_frame,
                 .last_frame = options.last_frame,
                 .bones = options.bones,
                 .start = options.start,
                 .finds_appearance = false,
                 .threads = options.threads} {
    keep_to_common_frames(options_, now_.trial);
    const Plan plan = make_plan(now_.trial, options_, {});
    options_.bones = plan.bones;
    const auto [first, last] = std::ranges::minmax(plan.frames);
    const int count = std::min(kStretchFrames, last - first + 1);
    earliest_ = first;
    frame_ = frame_to_try(plan);
    options_.first_frame = std::clamp(frame_ - count / 2, first, last + 1 - count);
    options_.last_frame = *options_.first_frame + count - 1;
  }

  /// Those that keep the bones from being found.
  void mend_gross_mistakes() {
    // These leave nothing to search with, so they come first.
    if (mend_likeliest(mistakes_of_files(now_), options_.bones))
      mend_likeliest(mistakes_of_files(now_), options_.bones);
    const std::size_t before_polarity = findings_.size();
    mend_polarity();
    if (findings_.size() > before_polarity &&
        2 * std::ranges::count_if(result().poses, &PoseReport::suspect) > std::ssize(result().poses))
      mend_in_place_of_polarity();
    bool has_tried_cameras = glance_at(now_, options_.bones, options_.start).merit < limits_.convincing_merit;
    if (has_tried_cameras) mend_gross(options_.bones, true);
    for (int round = 1; round < kMostGrossMistakes; ++round) {
      const std::vector<int> bad = bad_bones(result());
      const bool with_cameras = !std::exchange(has_tried_cameras, true) &&
                                (2 * bad.size() > options_.bones.size() || seems_mirrored());
      if (bad.empty() || !mend_gross(bad, with_cameras)) break;
    }
  }

  /// In place of that, for a trial whose bones are known to fit.
  void take_appearance(const Appearance& found) {
    materials_ = found.materials;
    const Mistake mistake = polarity_mistake(now_, found.inverted);
    accept(mistake, mended(now_, mistake), {});
  }

  void mend_fine_mistakes() {
    mend_lens();
    mend_sizes();
    if (job_->stopped()) return;
    name_rig();
    name_wrong_bones();
  }

  /// One for each cause, camera and bone, in the words of the last.
  [[nodiscard]] std::vector<Finding> findings() const {
    std::vector<Finding> all;
    for (const Finding& finding : findings_) {
      const auto same = std::ranges::find_if(all, [&](const Finding& other) {
        return other.cause == finding.cause && other.camera == finding.camera && other.bone == finding.bone;
      });
      (same == all.end() ? all.emplace_back() : *same) = finding;
    }
    give_remedy(all, stored(*given_), now_.project);
    return all;
  }

 private:
  struct Winner {
    const Mistake* mistake = nullptr;
    Loaded loaded{};
    double gain = 0;  ///< In score.
  };

  void step() {
    job_->progress(steps_, std::max(steps_ + 1, kUsualSteps));
    ++steps_;
  }

  [[nodiscard]] Trial as_drawn(const Loaded& loaded) const {
    return with_appearance(loaded.trial, {.materials = materials_});
  }

  Sight glance_at(const Loaded& loaded, const std::vector<int>& bones, const Tracks& start = {}) {
    step();
    const Trial trial = as_drawn(loaded);
    return Glance(*device_, trial, leading_bones(trial, bones), start, limits_, quiet_).look(trial, frame_);
  }

  TrackResult tracked(const Loaded& loaded, const Tracks& start) {
    step();
    const Trial trial = as_drawn(loaded);
    TrackOptions options = options_;
    options.start = start;
    options.first_frame =
        std::clamp(options.first_frame.value(), trial.first_frame(), trial.frame_count() - 1);
    options.last_frame = std::clamp(options.last_frame.value(), trial.first_frame(), trial.frame_count() - 1);
    return estimate(*device_, trial, make_plan(trial, options, {}), options, quiet_);
  }

  const TrackResult& result() {
    if (!result_) result_ = tracked(now_, options_.start);
    return *result_;
  }

  /// Swapped or reversed cameras show a mirror image too, which a nearly symmetric bone fits almost as well.
  [[nodiscard]] bool seems_mirrored() const {
    return result_ && std::ranges::any_of(result_->poses, [](const PoseReport& report) {
             return speaks_of_a_mirror(report.quality.flag);
           });
  }

  void accept(const Mistake& mistake, Loaded loaded, std::optional<TrackResult> result) {
    now_ = std::move(loaded);
    result_ = std::move(result);
    has_guessed_ = has_guessed_ || !mistake.findings.empty();
    findings_.insert(findings_.end(), mistake.findings.begin(), mistake.findings.end());
  }

  void mend_polarity() {
    step();
    take_appearance(find_appearance(*device_, now_.trial, make_plan(now_.trial, options_, {}), limits_,
                                    quiet_, Polarities::kAll));
  }

  /// The mistake with which the bones are found best, if that is clearly better than now.
  std::optional<Winner> likeliest(const std::vector<Mistake>& mistakes, const std::vector<int>& leading) {
    const Trial trial = as_drawn(now_);
    Glance glance(*device_, trial, leading, {}, limits_, quiet_);
    const auto score_of = [&](const Sight& sight) {
      return image_score(sight.merit, limits_) - sight.parallax_cost;
    };
    const double now = score_of(glance.look(trial, frame_));
    // A background shows in the file itself, and the images need only not speak against it.
    const bool is_evident = mistakes.back().findings.front().cause == "background";
    const double margin = seems_mirrored() ? limits_.mirror_margin : limits_.close_margin;
    double least =
        std::max(now + (is_evident ? 0 : margin), image_score(limits_.least_telling_merit, limits_));
    std::optional<Winner> best;
    for (const Mistake& mistake : mistakes) {
      if (job_->stopped()) return std::nullopt;
      try {
        Loaded loaded = mended(now_, mistake);
        const bool is_drawn_alike =
            mistake.stretched.empty() && loaded.project.bones == now_.project.bones &&
            loaded.project.cameras.front().calibration_unit == now_.project.cameras.front().calibration_unit;
        if (is_drawn_alike) step();
        const double score =
            score_of(is_drawn_alike ? glance.look(loaded.trial, frame_) : glance_at(loaded, leading));
        if (score <= least) continue;
        least = score;
        best = Winner{&mistake, std::move(loaded), score - now};
      } catch (const InputError&) {
        continue;  // As when the cameras' images differ in size, and so cannot have been swapped.
      }
    }
    return best;
  }

  /// Among many tries, a faint or a foreign bone finds some that suit the clutter, and most easily if its
  /// shape may change. So unless the case is plain, most of the leading bones must then be followed well.
  bool mend_likeliest(const std::vector<Mistake>& mistakes, const std::vector<int>& bones) {
    if (mistakes.empty()) return false;
    const std::vector<int> leading = leading_bones(now_.trial, bones);
    std::optional<Winner> best = likeliest(mistakes, leading);
    if (!best) return false;
    std::optional<TrackResult> after;
    if (!best->mistake->stretched.empty() || best->gain < limits_.clear_margin) {
      after = tracked(best->loaded, {});
      // Any shaft can be stretched to pass for a part of another, but then in several ways.
      if (!best->mistake->stretched.empty() && is_all_in_doubt(*after)) return false;
      // A guessed size is still a few percent off, which the cameras may notice.
      const std::vector<int> bad = unconvincing_bones(*after, true);
      if (2 * std::ranges::count_if(leading, [&](int bone) { return std::ranges::count(bad, bone) > 0; }) >=
          std::ssize(leading))
        return false;
      // A symmetric implant is its own mirror image, and a glance may merely have missed the bones.
      const bool is_compared = result_ || best->gain < limits_.clear_margin;
      if (is_compared && mean_cost(*after) > (1 - kLeastGain) * mean_cost(result())) return false;
    }
    options_.start.clear();
    accept(*best->mistake, std::move(best->loaded), std::move(after));
    // They were found in images that nothing fitted.
    if (!materials_.empty()) mend_polarity();
    return true;
  }

  bool mend_gross(const std::vector<int>& bones, bool with_cameras) {
    const int largest = leading_bones(now_.trial, bones).front();
    if (!tried_.insert({largest, findings_.size()}).second && !with_cameras) return false;
    const std::vector<int> alike = bones_stated_alike(now_, largest, bones);
    std::vector<Mistake> mistakes = with_cameras ? mistakes_of_cameras(now_, frame_) : std::vector<Mistake>();
    mistakes.push_back(side_mistake(now_, alike));
    if (mend_likeliest(mistakes, bones)) return true;
    // A shaft that is far too long still fits, so those with the same voxels are tried too.
    std::vector<int> rest = bones_stated_alike(now_, largest, options_.bones);
    std::erase_if(rest, [&](int bone) { return std::ranges::count(alike, bone) > 0; });
    if (!mend_likeliest(gross_size_mistakes(now_, alike), bones)) return false;
    if (!rest.empty()) mend_likeliest(gross_size_mistakes(now_, rest), rest);
    return true;
  }

  /// In images that nothing fits, a look-alike in the other polarity may have won.
  void mend_in_place_of_polarity() {
    Check other = *this;
    other.take_back_polarity();
    other.accept({}, mended(now_, {.mended = other.now_.project}), {});
    const bool has_mended =
        other.mend_gross(options_.bones, true) && mean_cost(other.result()) < mean_cost(result());
    steps_ = other.steps_;
    if (has_mended) *this = std::move(other);
  }

  void mend_lens() {
    for (const Mistake& mistake : mistakes_of_lenses(now_)) {
      const Loaded loaded = mended(now_, mistake);
      TrackResult after = tracked(loaded, trusted_poses(result()));
      if (mean_cost(after) < (1 - kLeastGain) * mean_cost(result()))
        accept(mistake, loaded, std::move(after));
    }
  }

  void mend_size(const std::vector<int>& bones) {
    step();
    Trial trial = as_drawn(now_);
    std::vector<int> frames;
    for (int i = 0; i < kSizedFrames; ++i) {
      const int frame = result().poses[(2 * i + 1) * result().poses.size() / (2 * kSizedFrames)].frame;
      if (frames.empty() || frames.back() != frame) frames.push_back(frame);
    }
    for (int camera = 0; camera < std::ssize(result().rig); ++camera)
      trial.views[camera].camera = corrected(trial.views[camera].camera, result().rig[camera]);
    std::vector<int> leading = leading_bones(trial, bones);
    leading.resize(std::min(leading.size(), kSizedBones));
    const SizeFit fit = fit_size(*device_, trial, leading, result().tracks, frames, limits_, quiet_);
    if (fit.gain < kLeastGain ||
        std::max(std::abs(fit.in_slices - 1), std::abs(fit.between_slices - 1)) < kSizeError)
      return;
    const Mistake mistake = size_mistake(now_, bones, fit.in_slices, fit.between_slices);
    const Loaded loaded = mended(now_, mistake);
    TrackResult after = tracked(loaded, {});
    // A foreign bone fits a little better at some other size too, but never well.
    if (mean_cost(after) < (1 - kLeastGain) * mean_cost(result()) &&
        std::ranges::count(ill_fitting_bones(after), leading.front()) == 0)
      accept(mistake, loaded, std::move(after));
  }

  void mend_sizes() {
    std::vector<int> left = options_.bones;
    std::erase_if(left, [&](int bone) { return !has_ct_densities(now_.trial.bones[bone]); });
    while (now_.trial.views.size() > 1 && !left.empty() && !result().poses.empty() && !job_->stopped()) {
      const std::vector<int> alike = bones_stated_alike(now_, left.front(), left);
      mend_size(alike);
      std::erase_if(left, [&](int bone) { return std::ranges::count(alike, bone) > 0; });
    }
  }

  /// A guess at whole frames has only brought the offset within the tracker's reach, which may have taken it
  /// back. What counts is their sum.
  void name_rig() {
    TrackResult run = result();
    Project as_given = now_.project;
    for (std::size_t camera = 0; camera < run.cameras.size(); ++camera) {
      const double guess =
          given_->project.cameras[camera].frame_offset - as_given.cameras[camera].frame_offset;
      if (guess == 0) continue;
      run.rig.resize(run.cameras.size());
      as_given.cameras[camera].frame_offset = given_->project.cameras[camera].frame_offset;
      run.cameras[camera].time_offset_frames += guess;
      run.rig[camera].time_offset_frames += guess;
    }
    std::erase_if(findings_, [](const Finding& finding) { return finding.cause == "out-of-step"; });
    state_rig(mended(now_, {.mended = as_given}), run, rig_found(run, {}, nullptr), as_given, findings_);
    now_.project = std::move(as_given);
  }

  /// Those that fit ill, but for any that correlate well. After a guess at a mistake that may be chance,
  /// unless some bone is sound.
  [[nodiscard]] std::vector<int> unconvincing_bones(const TrackResult& run, bool has_guessed) const {
    std::vector<int> bad = ill_fitting_bones(run);
    if (has_guessed && bad.size() == options_.bones.size()) return bad;
    std::erase_if(bad, [&](int bone) { return 1 - mean_cost(run, bone) > limits_.convincing_merit; });
    return bad;
  }

  /// Not one among the others of its CT that fit, since that is only hard to see.
  [[nodiscard]] std::vector<int> unexplained_bones(const TrackResult& run) const {
    const std::vector<int> bad = unconvincing_bones(run, has_guessed_);
    std::vector<int> unexplained;
    for (const int bone : bad) {
      const auto vouches = [&](int other) {
        return std::ranges::count(bad, other) == 0 &&
               may_share_ct(now_.trial.bones[bone], now_.trial.bones[other]);
      };
      if (std::ranges::none_of(options_.bones, vouches)) unexplained.push_back(bone);
    }
    return unexplained;
  }

  /// A search can miss the right bone too, so one is named only if it also fails from another frame: the
  /// earliest, or else the stretch's last.
  void name_wrong_bones() {
    const std::vector<int> bones = unexplained_bones(result());
    if (bones.empty()) return;
    const int earlier = options_.first_frame.value() - earliest_;
    options_.first_frame = options_.first_frame.value() - earlier;
    options_.last_frame = options_.last_frame.value() - earlier;
    if (earlier == 0) std::swap(options_.first_frame, options_.last_frame);
    std::vector<int> wrong = unexplained_bones(tracked(now_, options_.start));
    std::erase_if(wrong, [&](int bone) { return std::ranges::count(bones, bone) == 0; });
    if (wrong.size() == options_.bones.size()) take_back_polarity();
    for (const int bone : wrong) findings_.push_back(wrong_bone(now_, bone));
  }

  /// A foreign bone may find more to match in the other one.
  void take_back_polarity() {
    std::erase_if(findings_, [](const Finding& finding) { return finding.cause == "inverted"; });
    for (std::size_t camera = 0; camera < now_.project.cameras.size(); ++camera)
      now_.project.cameras[camera].invert = given_->project.cameras[camera].invert;
  }

  gpu::Device* device_;
  const Job* job_;
  Job quiet_;
  FitLimits limits_;
  const Loaded* given_;
  Loaded now_;
  TrackOptions options_;  ///< For the stretch that is tracked.
  int earliest_ = 0;      ///< Of the frames that it may use.
  int frame_ = 0;         ///< That is glanced at.
  std::map<int, BoneKind> materials_;
  std::optional<TrackResult> result_;
  std::vector<Finding> findings_;
  std::set<std::pair<int, std::size_t>>
      tried_;                 ///< The bones whose volumes were, each with the findings until then.
  bool has_guessed_ = false;  ///< At a mistake; those of the rig are measured.
  int steps_ = 0;
};

}  // namespace

bool has_files(const Loaded& loaded) {
  return !loaded.project.cameras.empty() && !loaded.project.cameras.front().video.empty();
}

std::vector<Finding> check_setup(gpu::Device& device, const Loaded& loaded, const TrackOptions& options,
                                 const Job& job, const std::optional<Appearance>& fitting) {
  loaded.require_videos("a check");
  if (!has_files(loaded))
    throw InputError("a check needs the trial's files; open it from a .cfg or a project");
  if (loaded.trial.views.size() == 1) {
    job.warn(
        "one camera cannot show mirrored images, a flipped volume, the other side's bone or a wrong voxel "
        "size; check these yourself, since each 1% in size moves the bone by 1% of its distance from the "
        "source");
  }
  Check check(device, loaded, options, job);
  if (fitting) {
    check.take_appearance(*fitting);
  } else {
    check.mend_gross_mistakes();
  }
  check.mend_fine_mistakes();
  return job.stopped() ? std::vector<Finding>() : check.findings();
}

std::vector<Finding> findings_of_run(const Loaded& loaded, const TrackResult& result,
                                     const SharedRig& applied) {
  Mistake mistake = polarity_mistake(loaded, result.appearance.inverted);
  state_rig(loaded, result, applied, mistake.mended, mistake.findings);
  give_remedy(mistake.findings, stored(loaded), mistake.mended);
  return mistake.findings;
}

std::vector<Finding> bare_findings(const Trial& trial, const TrackResult& result, const SharedRig& applied) {
  std::vector<Finding> findings =
      polarity_mistake({{.cameras = std::vector<CameraSource>(trial.views.size())}},
                       result.appearance.inverted)
          .findings;
  for (Finding& finding : findings) finding.remedy = "Invert the images for them";
  std::ranges::move(rig_findings(trial, result.cameras, applied), std::back_inserter(findings));
  return findings;
}

}  // namespace bonetrack
