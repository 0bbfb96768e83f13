#include "libtracker/estimation/estimate.h"

#include "libtracker/estimation/contact.h"
#include "libtracker/estimation/quality_flags.h"
#include "libtracker/estimation/temporal_smoothing.h"

namespace bonetrack {
namespace {

Tracks tracks_of(const Survey& survey, const Matcher& matcher, const Plan& plan,
                 const TrackOptions& options) {
  const Trial& trial = matcher.trial();
  Tracks tracks(trial.bones.size(), Track(trial.frame_count()));
  for (const auto& [bone, measurements] : survey.measurements) {
    for (std::size_t frame = 0; frame < measurements.size(); ++frame) {
      if (is_seen(measurements[frame])) tracks[bone][frame] = measurements[frame].pose;
    }
    if (options.temporal_smoothing)
      tracks[bone] = smoothed_over_time(measurements, trial.bones[bone].centre, matcher.models().shape(bone));
  }
  for (const auto& [place, fit] : survey.outline_fits) tracks[place.first][place.second] = fit.first;
  if (options.contact) ease_contacts(trial, survey, tracks);
  if (options.keep_keys) restore_keys(plan, tracks);
  return tracks;
}

}  // namespace

void restore_keys(const Plan& plan, Tracks& tracks) {
  for (const int bone : plan.bones) {
    for (const int frame : plan.frames) {
      if (plan.keys[bone][frame]) tracks[bone][frame] = plan.keys[bone][frame];
    }
  }
}

TrackResult estimate(Matcher& matcher, const Plan& plan, const TrackOptions& options, const Job& job) {
  const Survey survey = run_passes(matcher, plan, options, job);
  TrackResult result{.tracks = tracks_of(survey, matcher, plan, options)};
  result.poses = judge_poses(matcher.trial(), matcher.models(), survey, result.tracks);
  for (PoseReport& report : result.poses) {
    const auto fit = survey.outline_fits.find({report.bone, report.frame});
    if (plan.cost == Cost::kHausdorff)
      report.quality.cost =
          fit == survey.outline_fits.end() ? std::nullopt : std::optional(fit->second.second);
  }
  return result;
}

}  // namespace bonetrack
