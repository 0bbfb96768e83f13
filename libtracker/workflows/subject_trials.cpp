#include "libtracker/workflows/subject_trials.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/error.h"
#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/read_watch.h"
#include "libtracker/workflows/subject_findings.h"
#include "libtracker/workflows/track_output.h"
#include "libtracker/workflows/track_request.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

/// What the window calls a project's first track.
constexpr const char* kWindowTrack = "Main";

/// How much of a track may be a trial's result. Under another name than the usual two, only what a run has
/// found does, so that neither a reference nor a rater's keys are taken for it.
int extent_of(const NamedTrack& track) {
  const bool is_usual = track.name == kTrackedName || track.name == kWindowTrack;
  int extent = 0;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    const BoneTrack& records = track.bone(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (is_usual) {
        extent += records.has_key(frame) || records.is_suspect(frame) ? 1 : 0;
      } else if (const SharedSettings settings = records.at(frame).settings) {
        extent += settings->contains("method") && settings->at("method") != "hand" ? 1 : 0;
      }
    }
  }
  return extent;
}

NamedTrack result_of(const Project& project) {
  const NamedTrack* track = track_named(project, result_track_of(project));
  return track != nullptr ? *track : NamedTrack{};
}

/// Of one bone. A frame that was accepted without a pose does not count.
struct Tally {
  int missing = 0;
  int trusted = 0;
  int suspect = 0;
  std::string outdated{};  ///< The first such flag. Tracking does nothing for a locked key.
  std::string flag{};

  Tally(const BoneTrack& track, int first_frame, int frame_count) {
    for (int frame = first_frame; frame < frame_count; ++frame) {
      const PoseRecord record = track.at(frame);
      if (!record.pose && record.quality.accepted && !record.quality.suspect()) continue;
      ++(record.quality.suspect() ? suspect : record.pose ? trusted : missing);
      if (flag.empty()) flag = record.quality.flag;
      if (outdated.empty() && record.quality.unchecked() && !record.locked) outdated = record.quality.flag;
    }
  }
};

struct Progress {
  TrialStatus status{};
  std::vector<int> bones_to_track{};
};

Progress progress_of(const Project& project, int first_frame, int frame_count) {
  const NamedTrack track = result_of(project);
  Progress progress{{.state = TrialState::kDone, .frames = frame_count}};
  TrialStatus& status = progress.status;
  if (std::ranges::count_if(project.tracks, &NamedTrack::has_keys) > 1) status.chosen_track = track.name;
  std::string flag;
  for (int bone = 0; bone < std::ssize(project.bones); ++bone) {
    const Tally tally(track.bone(bone), first_frame, frame_count);
    status.poses += tally.trusted + tally.suspect;
    status.suspect_poses += tally.suspect;
    if (!project.bones[bone].tracked || project.bones[bone].locked) continue;
    if (tally.missing > 0) status.state = TrialState::kWaiting;
    if (status.message.empty()) status.message = tally.outdated;
    if (flag.empty()) flag = tally.flag;
    // A suspect pose keeps its flag when an input changes, so a bone with no others may be outdated too.
    if (tally.missing > 0 || !tally.outdated.empty() || tally.trusted == 0)
      progress.bones_to_track.push_back(bone);
  }
  if (!status.message.empty()) {
    status.state = TrialState::kOutdated;
  } else if (status.state == TrialState::kDone && status.suspect_poses == status.poses && !flag.empty()) {
    status.state = TrialState::kFailed;
    status.message = "every pose is suspect: " + flag;
  } else if (status.state == TrialState::kDone && status.suspect_poses > 0) {
    status.state = TrialState::kReview;
  }
  if (!status.needs_tracking()) progress.bones_to_track.clear();
  return progress;
}

/// A finished trial outlives videos that have gone to an archive.
Progress progress_of(const Project& project) {
  const std::vector<std::filesystem::path> missing = missing_files(project);
  if (missing.empty()) {
    const Trial trial{load_views(project.cameras, project.pairing, project.frame_rate, {})};
    return progress_of(project, trial.first_frame(), trial.frame_count());
  }
  const std::vector<PoseReport> reports = result_of(project).reports();
  if (!reports.empty()) {
    Progress progress = progress_of(project, reports.front().frame, reports.back().frame + 1);
    if (!progress.status.needs_tracking()) return progress;
  }
  throw InputError(missing.front(), "no such file or folder; say where it went with --relink FOLDER");
}

NamedTrack with_accepted_locked(NamedTrack track) {
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    BoneTrack& records = track.edit(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (records.has_key(frame) && records.at(frame).quality.accepted && !records.is_suspect(frame))
        records.set_locked(frame, true);
    }
  }
  return track;
}

void leave_out_accepted(const NamedTrack& known, NamedTrack& results) {
  for (int bone = 0; bone < results.bone_count(); ++bone) {
    BoneTrack& records = results.edit(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (known.bone(bone).at(frame).quality.accepted && !known.bone(bone).is_suspect(frame))
        records.set(frame, {});
    }
  }
}

}  // namespace

std::string name_of(TrialState state) {
  return std::array{"waiting", "outdated", "failed", "review", "done"}.at(static_cast<std::size_t>(state));
}

std::string result_track_of(const Project& project) {
  std::vector<std::pair<std::string, int>> extents;
  int greatest = 0;
  for (const NamedTrack& track : project.tracks) {
    const int extent = extent_of(track);
    if (extent > 0 || track.name == kTrackedName || track.name == kWindowTrack)
      extents.emplace_back(track.name, extent);
    greatest = std::max(greatest, extent);
  }
  std::ranges::stable_sort(extents, {}, [](const auto& one) {
    return one.first == kTrackedName ? 0 : one.first == kWindowTrack ? 1 : 2;
  });
  const auto chosen =
      std::ranges::find_if(extents, [&](const auto& one) { return 2 * one.second >= greatest; });
  return chosen == extents.end() ? kTrackedName : chosen->first;
}

std::string remarks_on(const TrialStatus& status) {
  std::vector<std::string> remarks;
  if (!status.chosen_track.empty())
    remarks.push_back(fmt::format("its result is the track '{}'", status.chosen_track));
  if (!status.own_settings.empty())
    remarks.push_back(fmt::format("differs from the subject in {}", fmt::join(status.own_settings, ", ")));
  return fmt::format("{}", fmt::join(remarks, "; "));
}

TrialStatus trial_status(const Subject& subject, const SubjectTrial& trial) {
  try {
    const Project stated = stated_project(subject, trial);
    const Project project = has_content(trial.project) ? read_snapshot(trial.project, {})->project : stated;
    TrialStatus status = progress_of(project).status;
    status.own_settings = own_settings(project, stated);
    return status;
  } catch (const std::runtime_error& error) {
    return {.state = TrialState::kFailed, .message = error.what()};
  }
}

std::optional<TrackRecord> track_trial(const Subject& subject, const SubjectTrial& trial,
                                       const Tools& tools) {
  Loaded loaded{.snapshot = trial_snapshot(subject, trial, tools.job)};
  loaded.project = loaded.snapshot->project;
  const TrackOptions options{.bones = progress_of(loaded.project).bones_to_track};
  if (options.bones.empty()) return std::nullopt;
  if (const auto own = own_settings(loaded.project, stated_project(subject, trial)); !own.empty())
    tools.job.warn(fmt::format("it is tracked with its own settings of {}, and not the subject's",
                               fmt::join(own, ", ")));
  loaded.trial = load_trial(loaded.project, tools.job);
  if (tools.job.stopped()) return std::nullopt;

  RunFiles files;
  const TrackOutput output(
      {.file = trial.project, .track_name = result_track_of(loaded.project), .keeps_edits = true}, loaded,
      files, tools.job);
  const NamedTrack known = with_accepted_locked(result_of(loaded.project));
  const NamedTrack start = trusted_keys(known, options);
  std::string incomplete;
  std::vector<std::string> warnings;
  Job job = tools.job;
  job.on_warning = [&](const std::string& warning) {
    warning.starts_with(kIncompleteWarning) ? void(incomplete = warning) : warnings.push_back(warning);
  };
  Tracked tracked =
      track_from(tools.device(), loaded.trial, start.has_keys() ? std::optional(start) : std::nullopt,
                 options, job, {rig_to_hold(known, options), true, &loaded});
  for (Finding& finding : tracked.record.findings) {
    const std::string told = finding.text();
    address_to_subject(finding, subject, trial);
    std::ranges::replace(warnings, told, finding.text());
  }
  for (const std::string& warning : warnings) tools.job.warn(warning);
  if (tracked.result.stopped) return std::nullopt;
  if (!incomplete.empty()) throw InputError(incomplete.substr(kIncompleteWarning.size()));
  name_mistakes(tracked.record.findings, tracked.update.results);
  leave_out_accepted(known, tracked.update.results);
  output.save(tracked.update, false, tools.job);
  return std::move(tracked.record);
}

void track_trials(
    const Subject& subject, const std::vector<std::string>& names, const Tools& tools,
    const std::function<void(const SubjectTrial& trial, const std::optional<TrackRecord>& record,
                             const std::string& failure)>& on_trial) {
  std::vector<SubjectTrial> trials = names.empty() ? subject.trials : std::vector<SubjectTrial>();
  for (const std::string& name : names) trials.push_back(find_trial(subject, name));
  for (const SubjectTrial& trial : trials) {
    Tools own = tools;
    own.job.on_warning = [&](const std::string& warning) { tools.job.warn(trial.name + ": " + warning); };
    std::optional<TrackRecord> record;
    std::string failure;
    try {
      record = track_trial(subject, trial, own);
      failure = record ? trial_status(subject, trial).message : "";
    } catch (const gpu::DeviceError&) {
      throw;
    } catch (const std::runtime_error& error) {
      failure = error.what();
    } catch (const std::bad_alloc&) {
      failure = "there is not enough memory for it; close other programs, or crop the volumes";
    }
    if (tools.job.stopped()) return;
    on_trial(trial, record, failure);
  }
}

}  // namespace bonetrack
