#include "libtracker/workflows/judge.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"

namespace bonetrack {
namespace {

/// Where the poses were judged with several, the strictest.
PoseError last_tolerance(const NamedTrack& poses) {
  std::optional<PoseError> least;
  for (const PoseReport& pose : poses.reports()) {
    if (pose.quality == PoseQuality{.accepted = pose.quality.accepted}) continue;
    const PoseError& own = pose.quality.tolerance;
    least = PoseError{std::min(own.mm, least.value_or(own).mm),
                      std::min(own.degrees, least.value_or(own).degrees)};
  }
  return least.value_or(TrackOptions{}.tolerance);
}

NamedTrack with_rig_alone(NamedTrack track, const SharedRig& rig) {
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    BoneTrack& records = track.edit(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (records.has_key(frame) && !is_same_rig(records.rig_at(frame), rig)) records.set(frame, {});
    }
  }
  return track;
}

/// `poses` have one rig. The whole `track` is drawn around them.
Tracked judge_part(gpu::Device& device, const Trial& trial, const NamedTrack& track, const NamedTrack& poses,
                   const PoseError& tolerance, const Job& job) {
  const auto [first, last] = posed_range(poses.poses(trial.frame_count()));
  TrackOptions options{.first_frame = first, .last_frame = last, .keep_keys = true, .tolerance = tolerance};
  for (int bone = 0; bone < poses.bone_count(); ++bone) {
    if (poses.bone(bone).has_keys()) options.bones.push_back(bone);
  }
  Tracked judged =
      track_from(device, trial, track, options, job, {.held = rig_of(poses), .tells_of_rig = false});
  std::erase_if(judged.record.poses,
                [&](const PoseReport& report) { return !poses.bone(report.bone).has_key(report.frame); });
  return judged;
}

std::vector<NamedTrack> chosen_tracks(const Project& project, const std::string& name) {
  std::vector<NamedTrack> tracks{find_track(project, name)};
  const auto is_unchecked = [](const PoseReport& pose) { return pose.quality.unchecked(); };
  for (const NamedTrack& track : project.tracks) {
    if (name.empty() && track.name != tracks.front().name &&
        std::ranges::any_of(track.reports(), is_unchecked))
      tracks.push_back(track);
  }
  return tracks;
}

/// Without a word of the cameras.
Tracked judge_poses_alone(gpu::Device& device, const Trial& trial, const NamedTrack& track,
                          const Selection& selection, const JudgeSettings& settings, const Job& job) {
  const NamedTrack poses = selected(track, selection, trial.frame_count());
  const PoseError tolerance = settings.tolerance.value_or(last_tolerance(poses));
  std::vector<SharedRig> rigs = rigs_of(poses);
  Tracked judged = judge_part(device, trial, track, with_rig_alone(poses, rig_of(poses)), tolerance, job);
  std::vector<PoseReport>& reports = judged.record.poses;
  for (std::size_t index = 1; index < rigs.size() && !job.stopped(); ++index) {
    std::ranges::move(
        judge_part(device, trial, track, with_rig_alone(poses, rigs[index]), tolerance, job).record.poses,
        std::back_inserter(reports));
  }
  std::ranges::stable_sort(reports, {},
                           [](const PoseReport& pose) { return std::pair(pose.frame, pose.bone); });
  judged.record.settings = settings_used(poses);
  std::vector<BoneTrack> bones(trial.bones.size());
  for (const PoseReport& report : reports) {
    const PoseRecord key = poses.bone(report.bone).at(report.frame);
    bones[report.bone].set(report.frame, {.pose = key.pose, .quality = report.quality, .rig = key.rig});
  }
  judged.update = {{"", std::move(bones)}};
  return judged;
}

}  // namespace

void declare(OptionTable& table, JudgeSettings& settings) {
  Option option = tolerance_option();
  option.help += " (default: as they were last judged, or " + option.fallback + ")";
  option.fallback.clear();
  std::optional<PoseError>& tolerance = settings.tolerance;
  table.add(
      option,
      [&tolerance] {
        return tolerance ? OptionTable::Values{tolerance_text(*tolerance)} : OptionTable::Values{};
      },
      [&tolerance](const OptionTable::Values& values) { tolerance = parse_tolerance(values.back()); });
}

Tracked judge(gpu::Device& device, const Trial& trial, const NamedTrack& track, const Selection& selection,
              const JudgeSettings& settings, const Job& job) {
  Tracked judged = judge_poses_alone(device, trial, track, selection, settings, job);
  for (const Finding& finding : judged.record.findings) job.warn(finding.text());
  return judged;
}

std::vector<std::pair<std::string, TrackRecord>> judge_project(const Loaded& loaded, const std::string& name,
                                                               const Selection& selection,
                                                               const JudgeSettings& settings, RunFiles& files,
                                                               const Tools& tools) {
  const std::filesystem::path& file = loaded.project.file;
  if (!is_project_name(file))
    throw InputError(file, "only a project holds flags; `bonetrack report` judges the poses of a .tra");
  const std::vector<NamedTrack> tracks = chosen_tracks(loaded.project, name);
  files.claim_in_place(file, {"the trial"});

  Project project = loaded.project;
  std::vector<std::pair<std::string, TrackRecord>> records;
  for (const NamedTrack& track : tracks) {
    if (tracks.size() > 1 && !selected(track, selection, loaded.trial.frame_count()).has_keys()) continue;
    // The cameras are the same for every track.
    Tracked judged = (records.empty() ? judge : judge_poses_alone)(tools.device(), loaded.trial, track,
                                                                   selection, settings, tools.job);
    if (tools.job.stopped()) break;
    store_track(project, track.name, judged.update);
    records.emplace_back(track.name, std::move(judged.record));
  }
  project.current_track = loaded.project.current_track;
  // A pose that someone has changed meanwhile is not the one that was judged.
  save_project(file, project, loaded.snapshot, Side::kTheirs, tools.job);
  return records;
}

}  // namespace bonetrack
