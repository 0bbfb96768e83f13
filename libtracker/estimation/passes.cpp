#include "libtracker/estimation/passes.h"

#include <algorithm>

#include "libtracker/estimation/finest.h"
#include "libtracker/estimation/follower.h"
#include "libtracker/estimation/frame_reader.h"
#include "libtracker/estimation/outline_fit.h"
#include "libtracker/estimation/view_disagreement.h"

namespace bonetrack {
namespace {

/// A frame and the slot that holds it.
struct Loaded {
  int frame = 0;
  int slot = 0;
};

class Passes {
 public:
  Passes(Matcher& matcher, const Plan& plan, const TrackOptions& options, const Job& job)
      : matcher_(&matcher),
        plan_(&plan),
        options_(&options),
        job_(&job),
        follower_(matcher, plan, survey_.measurements, job) {
    for (const int bone : plan.bones) survey_.measurements[bone].resize(matcher.trial().frame_count());
    survey_.nested_volumes = follower_.searches().nested_volumes();
  }

  Survey run() && {
    first_pass();
    second_pass();
    return std::move(survey_);
  }

 private:
  void load(std::span<const int> frames, std::vector<FrameSet> sets) {
    for (std::size_t slot = 0; slot < frames.size(); ++slot) survey_.faults.inspect(frames[slot], sets[slot]);
    matcher_->pyramid().load(sets);
  }

  void first_pass() {
    const int total = static_cast<int>(plan_->frames.size());
    const int window = matcher_->pyramid().slot_count();
    FrameReader reader(matcher_->trial(), plan_->frames, options_->threads,
                       matcher_->device().info().is_gpu ? 3 * window : 0, matcher_->models().binnings());
    matcher_->pyramid().set_fields(find_fields(matcher_->trial(), options_->threads));
    follower_.begin_pass();
    for (int first = 0; first < total && !job_->stopped(); first += window) {
      const std::span<const int> frames =
          std::span(plan_->frames).subspan(first, std::min(window, total - first));
      load(frames, reader.take(static_cast<int>(frames.size()), *job_));
      std::vector<Loaded> done;
      for (int slot = 0; slot < std::ssize(frames) && !job_->stopped(); ++slot) {
        const int frame = frames[slot];
        follower_.follow(frame, slot);
        for (auto& [bone, measurements] : survey_.measurements) {
          if (job_->stopped()) measurements[frame] = {};  // Its searches may have been cut short.
        }
        done.push_back({frame, slot});
        job_->progress(first + slot + 1, total);
      }
      finish(done);
    }
  }

  /// Frames are decoded again, a window at a time, only where there is something to try.
  void second_pass() {
    const std::vector<int> frames(plan_->frames.rbegin(), plan_->frames.rend());
    follower_.begin_pass();
    for (std::size_t next = 0; next < frames.size() && !job_->stopped();) {
      if (!follower_.wants_revisit(frames[next])) {
        ++next;
        continue;
      }
      const int count = std::min(matcher_->pyramid().slot_count(), static_cast<int>(frames.size() - next));
      const std::span<const int> window = std::span(frames).subspan(next, count);
      load(window, FrameReader(matcher_->trial(), {window.begin(), window.end()}, options_->threads, 0,
                               matcher_->models().binnings())
                       .take(count, {}));
      std::vector<Loaded> changed;
      for (int slot = 0; slot < count && !job_->stopped(); ++slot) {
        if ((slot == 0 || follower_.wants_revisit(window[slot])) && follower_.revisit(window[slot], slot))
          changed.push_back({window[slot], slot});
      }
      finish(changed);
      next += count;
    }
  }

  /// A hypothesis for each bone that has a pose in these frames. Only those that are seen move, and are
  /// subtracted.
  [[nodiscard]] std::vector<Hypothesis> hypotheses_in(std::span<const Loaded> frames) const {
    std::vector<Hypothesis> hypotheses;
    std::vector<int> seen;
    for (const auto& [frame, slot] : frames) {
      for (const auto& [bone, measurements] : survey_.measurements) {
        const Measurement& measurement = measurements[frame];
        if (is_seen(measurement)) seen.push_back(static_cast<int>(hypotheses.size()));
        if (measurement.has_pose)
          hypotheses.push_back(
              {bone, slot, measurement.pose, is_seen(measurement) ? Role::kMoving : Role::kMeasured});
      }
    }
    link_hypotheses(hypotheses, seen, survey_.nested_volumes);
    return hypotheses;
  }

  [[nodiscard]] static int frame_of(const Hypothesis& hypothesis, std::span<const Loaded> frames) {
    return std::ranges::find(frames, hypothesis.slot, &Loaded::slot)->frame;
  }

  /// A held key is reported with its own cost, and not with that of the optimum beside it.
  void measure_held_keys(std::vector<Hypothesis> hypotheses, std::span<const Loaded> frames) {
    std::vector<std::size_t> held;
    for (std::size_t i = 0; i < hypotheses.size(); ++i) {
      hypotheses[i].role = Role::kMeasured;
      if (const std::optional<Pose>& key = plan_->keys[hypotheses[i].bone][frame_of(hypotheses[i], frames)]) {
        hypotheses[i].pose = *key;
        held.push_back(i);
      }
    }
    if (!held.empty()) refine_finest(*matcher_, hypotheses, plan_->cost);
    for (const std::size_t i : held) {
      const std::pair place(hypotheses[i].bone, frame_of(hypotheses[i], frames));
      survey_.measurements[place.first][place.second].cost = hypotheses[i].match.cost();
      if (survey_.outline_fits.erase(place) == 0) continue;
      if (const std::optional<double> distance = outline_distance(*matcher_, hypotheses, i))
        survey_.outline_fits[place] = {hypotheses[i].pose, *distance};
    }
  }

  void finish(std::span<const Loaded> frames) {
    std::vector<Hypothesis> hypotheses = hypotheses_in(frames);
    refine_finest(*matcher_, hypotheses, plan_->cost);
    // Quality is judged on one scale, whichever cost placed the bone.
    std::vector<Hypothesis> judged = hypotheses;
    for (Hypothesis& hypothesis : judged) hypothesis.role = Role::kMeasured;
    matcher_->refine(judged, {.with_linearisations = true});
    const std::vector<std::optional<ViewDisagreement>> disagreements =
        disagreements_of(*matcher_, hypotheses);
    for (std::size_t i = 0; i < hypotheses.size(); ++i) {
      const Hypothesis& hypothesis = hypotheses[i];
      const int frame = frame_of(hypothesis, frames);
      Measurement& measurement = survey_.measurements[hypothesis.bone][frame];
      measurement.pose = hypothesis.pose;
      measurement.disagreement = disagreements[i];
      measurement.cost = hypothesis.match.cost();
      measurement.evidence = evidence_of(judged[i], matcher_->models().shape(hypothesis.bone));
      if (!is_seen(measurement)) continue;
      follower_.note_finished(hypothesis.bone, measurement);
      if (plan_->cost == Cost::kHausdorff) {
        const auto fit = fit_outline(*matcher_, hypotheses, i, measurement.evidence,
                                     Random(options_->seed, frame * 1024ULL + hypothesis.bone));
        if (fit) survey_.outline_fits[{hypothesis.bone, frame}] = *fit;
      }
      if (options_->on_pose) options_->on_pose(frame, hypothesis.bone, hypothesis.pose);
    }
    if (options_->keep_keys) measure_held_keys(std::move(hypotheses), frames);
  }

  Matcher* matcher_;
  const Plan* plan_;
  const TrackOptions* options_;
  const Job* job_;
  Survey survey_;
  Follower follower_;
};

}  // namespace

Survey run_passes(Matcher& matcher, const Plan& plan, const TrackOptions& options, const Job& job) {
  return Passes(matcher, plan, options, job).run();
}

}  // namespace bonetrack
