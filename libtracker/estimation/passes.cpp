#include "libtracker/estimation/passes.h"

#include <algorithm>
#include <numeric>

#include "libtracker/estimation/bone_search.h"
#include "libtracker/estimation/finest.h"
#include "libtracker/estimation/follower.h"
#include "libtracker/estimation/outline_fit.h"
#include "libtracker/estimation/twist.h"
#include "libtracker/estimation/view_evidence.h"
#include "libtracker/estimation/window_loader.h"

namespace bonetrack {
namespace {

constexpr int kTwistStride = 4;
constexpr int kMirrorTrials = 4;

/// The frames that are in the pyramid together, and the pieces that are seen in those that have changed.
struct Window {
  std::span<const int> frames{};   ///< By slot.
  std::map<int, FrameFit> fits{};  ///< By slot.
  std::vector<Hypothesis> hypotheses{};
};

class PassRun {
 public:
  PassRun(const FitContext& context, const Plan& plan, const TrackOptions& options, const Pass& pass,
          Survey& survey)
      : context_(context),
        plan_(&plan),
        options_(&options),
        pass_(pass),
        survey_(&survey),
        frames_(plan.frames),
        follower_(context, plan, survey, pass) {
    if (pass.backwards) std::ranges::reverse(frames_);
    for (int camera = 0; camera < pass.geometry->camera_count(); ++camera)
      survey.delays[camera].insert(delays_.emplace_back(pass.geometry->whole_frames(camera)));
  }

  bool run() {
    const auto& [matcher, skeleton, limits, job] = context_;
    const int total = static_cast<int>(frames_.size());
    const int slots = matcher->pyramid().slot_count();
    std::optional<WindowLoader> loader;
    if (pass_.afresh) loader.emplace(*matcher, frames_, options_->threads, delays_, pass_.is_first());
    for (int next = 0; next < total && !job->stopped();) {
      if (!follower_.wants(frames_[next])) {
        ++next;
        continue;
      }
      Window window{std::span(frames_).subspan(next, std::min(slots, total - next))};
      const int count = static_cast<int>(window.frames.size());
      if (!pass_.afresh) loader.emplace(*matcher, window.frames, options_->threads, delays_, false);
      loader->load(survey_->faults, *job);
      const std::vector<EmptyFrame> empties = empty_frames(window.frames);
      for (int slot = 0; slot < count && !job->stopped(); ++slot) {
        if (slot == 0 || follower_.wants(window.frames[slot])) follow(window, slot, empties);
        if (pass_.is_first()) job->progress(next + slot + 1, total);
        // Where nothing fits, each further frame would cost a search.
        if (pass_.goes_on && !convinces(window) && !finish_and_go_on(window)) return changed_;
      }
      if (!finish_and_go_on(window)) break;
      next += count;
    }
    return changed_;
  }

 private:
  [[nodiscard]] bool convinces(const Window& window) const {
    return std::ranges::any_of(window.hypotheses, [this](const Hypothesis& one) {
      return context_.skeleton->kind(one.bone) == PieceKind::kListed &&
             one.match.merit() >= context_.limits->convincing_merit;
    });
  }

  bool finish_and_go_on(Window& window) {
    changed_ = changed_ || !window.hypotheses.empty();
    finish(window);
    window = {window.frames};
    const std::function<bool()> goes_on = std::exchange(pass_.goes_on, {});
    return !goes_on || goes_on();
  }

  [[nodiscard]] std::vector<EmptyFrame> empty_frames(std::span<const int> frames) const {
    std::vector<EmptyFrame> empties;
    for (const int frame : frames) {
      FrameFit fit(context_, static_cast<int>(empties.size()));
      for (int piece = 0; piece < context_.skeleton->count(); ++piece)
        fit.displace(piece, pass_.geometry->displacement(*context_.skeleton, *pass_.trajectories, piece,
                                                         frame - survey_->first_frame));
      empties.push_back({frame, std::move(fit)});
    }
    return empties;
  }

  void follow(Window& window, int slot, std::span<const EmptyFrame> empties) {
    const Skeleton& skeleton = *context_.skeleton;
    FrameFit fit = empties[slot].fit;
    if (!follower_.follow(window.frames[slot], fit, empties.subspan(slot + 1))) return;
    window.fits.emplace(slot, fit);
    for (const int piece : skeleton.order()) {
      if (fit.leader(piece) == nullptr) continue;
      window.hypotheses.push_back(fit.posture()[piece].hypothesis(
          *fit.leader(piece), skeleton.kind(piece) == PieceKind::kHeld ? Role::kContext : Role::kMoving));
      window.hypotheses.back().ties = ties_of(skeleton, fit.posture(), piece, *context_.limits);
    }
  }

  /// A held key is reported with its own cost, and not with that of the optimum beside it.
  void measure_held_keys(Window window) {
    std::vector<std::size_t> held;
    for (std::size_t i = 0; i < window.hypotheses.size(); ++i) {
      Hypothesis& hypothesis = window.hypotheses[i];
      hypothesis.role = Role::kContext;
      if (context_.skeleton->kind(hypothesis.bone) != PieceKind::kListed) continue;
      if (const std::optional<Pose>& key = plan_->keys[hypothesis.bone][window.frames[hypothesis.slot]]) {
        hypothesis.role = Role::kMeasured;
        hypothesis.pose = *key;
        hypothesis.parallax = 0;
        hypothesis.displacement =
            pass_.geometry->displacement(*context_.skeleton, *pass_.trajectories, hypothesis.bone,
                                         window.frames[hypothesis.slot] - survey_->first_frame);
        held.push_back(i);
      }
    }
    if (!held.empty()) refine_finest(*context_.matcher, window.hypotheses, plan_->cost);
    for (const std::size_t i : held) {
      const Hypothesis& hypothesis = window.hypotheses[i];
      const std::pair place(hypothesis.bone, window.frames[hypothesis.slot]);
      survey_->key_costs[place] = hypothesis.match.cost();
      if (survey_->outline_fits.erase(place) == 0) continue;
      if (const std::optional<double> distance = outline_distance(*context_.matcher, window.hypotheses, i))
        survey_->outline_fits[place] = {hypothesis.pose, *distance};
    }
  }

  [[nodiscard]] bool was_mirrored_near(int bone, int frame) const {
    const int index = frame - survey_->first_frame;
    const int reach = std::max(survey_->frame_count / kMirrorTrials, 1) - 1;
    const std::vector<Measurement>& own = survey_->measurements[bone];
    return std::any_of(own.begin() + std::max(index - reach, 0),
                       own.begin() + std::min(index + reach + 1, survey_->frame_count),
                       [](const Measurement& one) { return one.mirror_margin.has_value(); });
  }

  /// They tell of a bone more than of a frame, so a few frames will do.
  void measure_misfits(const Window& window) {
    std::vector<Hypothesis> some = window.hypotheses;
    for (Hypothesis& hypothesis : some) {
      const bool is_due =
          window.frames[hypothesis.slot] % kTwistStride == 0 || survey_->frame_count < 2 * kTwistStride;
      if (!is_due || hypothesis.match.share < context_.limits->least_share ||
          context_.skeleton->kind(hypothesis.bone) != PieceKind::kListed)
        hypothesis.role = Role::kContext;
    }
    const std::vector<std::optional<double>> twists =
        twists_of(*context_.matcher, some, context_.limits->slope_removed);
    for (std::size_t i = 0; i < twists.size(); ++i) {
      const int bone = some[i].bone;
      const int frame = window.frames[some[i].slot];
      survey_->at(bone, frame).twist_degrees = twists[i];
      if (twists[i] > context_.limits->twist_degrees && context_.skeleton->joints(bone).empty())
        follower_.doubt(bone);
      if (twists[i] > context_.limits->twist_degrees / 2 && !was_mirrored_near(bone, frame))
        survey_->at(bone, frame).mirror_margin = mirror_margin(window.fits.at(some[i].slot), bone);
    }
  }

  void finish(Window& window) {
    const auto& [matcher, skeleton, limits, job] = context_;
    std::vector<int> all(window.hypotheses.size());
    std::iota(all.begin(), all.end(), 0);
    link_hypotheses(*matcher, window.hypotheses, all, skeleton->nested_volumes());
    refine_finest(*matcher, window.hypotheses, plan_->cost, limits->parallax_spring);
    measure_misfits(window);
    for (const int i : all) {
      const Hypothesis& hypothesis = window.hypotheses[i];
      if (hypothesis.role == Role::kContext) continue;
      const int frame = window.frames[hypothesis.slot];
      Measurement& measurement = survey_->at(hypothesis.bone, frame);
      measurement.pose = hypothesis.pose;
      measurement.finest = hypothesis.match;
      if (skeleton->kind(hypothesis.bone) != PieceKind::kListed) continue;
      measurement.views = view_evidence(hypothesis, skeleton->centre(hypothesis.bone), *limits);
      for (ViewEvidence& view : measurement.views) view.image = frame - delays_[view.camera];
      if (plan_->cost == Cost::kHausdorff) {
        const auto fit = fit_outline(*matcher, window.hypotheses, i,
                                     Random(options_->seed, frame * 1024ULL + hypothesis.bone));
        if (fit) survey_->outline_fits[{hypothesis.bone, frame}] = *fit;
      }
      if (options_->on_pose) options_->on_pose(frame, hypothesis.bone, hypothesis.pose);
    }
    if (options_->keep_keys) measure_held_keys(window);
  }

  FitContext context_;
  const Plan* plan_;
  const TrackOptions* options_;
  Pass pass_;
  Survey* survey_;
  std::vector<int> frames_;
  std::vector<int> delays_;  ///< By camera: its image for frame n is n less this.
  Follower follower_;
  bool changed_ = false;
};

}  // namespace

bool run_pass(const FitContext& context, const Plan& plan, const TrackOptions& options, const Pass& pass,
              Survey& survey) {
  return PassRun(context, plan, options, pass, survey).run();
}

}  // namespace bonetrack
