#include "libtracker/workflows/subject_starts.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/workflows/subject_trials.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Cameras that are further out of step than this were started apart, which the next trial does not repeat.
constexpr double kMostRigFrames = 0.75;

/// A trial's project, and its result.
std::pair<Project, NamedTrack> tracked_trial(const Subject& subject, const std::string& name,
                                             const Job& job) {
  const Project project = trial_snapshot(subject, find_trial(subject, name), job)->project;
  const NamedTrack* track = track_named(project, result_track_of(project));
  if (track == nullptr || !track->has_keys())
    throw InputError(project.file, "it has no poses; track it first");
  return {project, *track};
}

/// By bone, those that are not suspect in `frame`, or else in the first frame that has the most.
std::map<std::size_t, Pose> poses_to_arrange(const std::vector<BoneSource>& bones, const Project& project,
                                             const NamedTrack& track, std::optional<int> frame) {
  const BoneOrigins origins = origins_of(bones, project.bones);
  const auto trusted_poses = [&](int at) {
    std::map<std::size_t, Pose> poses;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
      if (!origins[bone] || !share_coordinates(bones[bone], project.bones[*origins[bone]])) continue;
      const PoseRecord record = track.bone(*origins[bone]).at(at);
      if (record.pose && !record.quality.suspect()) poses.emplace(bone, *record.pose);
    }
    return poses;
  };
  std::map<std::size_t, Pose> poses = trusted_poses(frame.value_or(0));
  for (int at = 1; !frame && at < track.frame_count(); ++at) {
    if (auto others = trusted_poses(at); others.size() > poses.size()) poses = std::move(others);
  }
  return poses;
}

}  // namespace

void take_timing(const std::vector<double>& offsets, std::vector<CameraSource>& cameras, const Job& job) {
  for (std::size_t index = 1; index < cameras.size(); ++index) {
    const double offset = cameras[0].frame_offset + offsets[index] - offsets[0];
    if (std::abs(offset - cameras[index].frame_offset) <= kMostRigFrames) {
      cameras[index].frame_offset = std::round(100 * offset) / 100 + 0.0;
      continue;
    }
    job.warn(fmt::format(
        "camera {} is {:.2f} frames out of step in this trial, as when cameras are started apart, so "
        "the rig does not take its timing; if all trials have it, state it with --frame-offset",
        index, std::abs(offset - cameras[index].frame_offset)));
  }
}

std::vector<double> offsets_of(const std::vector<CameraSource>& cameras) {
  std::vector<double> offsets;
  for (const CameraSource& camera : cameras) offsets.push_back(camera.frame_offset);
  return offsets;
}

Subject save_arrangement(const fs::path& file, const std::string& trial, std::optional<int> frame,
                         const Job& job) {
  require_subject(file);
  const auto change = [&](SubjectEdit& edit) {
    std::vector<BoneSource>& bones = edit.subject.bones;
    const std::pair<Project, NamedTrack> tracked = tracked_trial(edit.subject, trial, job);
    const std::map<std::size_t, Pose> poses = poses_to_arrange(bones, tracked.first, tracked.second, frame);
    if (poses.size() < 2) {
      throw InputError(
          tracked.first.file,
          fmt::format("an arrangement needs two bones whose poses are not suspect, and {}; review them first",
                      frame ? fmt::format("frame {} has fewer", *frame) : "no frame has them"));
    }
    // The body has the coordinates of the first of them.
    const auto [first, world_from_body] = *poses.begin();
    std::vector<std::string> left_out;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
      bones[bone].arrangement.reset();
      if (!poses.contains(bone))
        left_out.push_back(bones[bone].name);
      else
        bones[bone].arrangement = bone == first ? Pose{} : inverse(world_from_body) * poses.at(bone);
    }
    if (!left_out.empty())
      job.warn(fmt::format("the arrangement lacks {}, for want of a pose that is not suspect",
                           fmt::join(left_out, ", ")));
  };
  return update_subject(file, change, job);
}

Subject clear_arrangement(const fs::path& file, const Job& job) {
  require_subject(file);
  const auto change = [](SubjectEdit& edit) {
    for (BoneSource& bone : edit.subject.bones) bone.arrangement.reset();
  };
  return update_subject(file, change, job);
}

Subject save_correction(const fs::path& file, const std::string& trial, const Job& job) {
  require_subject(file);
  const auto change = [&](SubjectEdit& edit) {
    const SubjectTrial entry = find_trial(edit.subject, trial);
    const auto [project, track] = tracked_trial(edit.subject, trial, job);
    const TrialStatus status = trial_status(edit.subject, entry);
    if (!status.message.empty())
      throw InputError(
          project.file,
          fmt::format("its correction cannot be trusted ({}); track it again first", status.message));
    Project stated = stated_project(edit.subject, entry);
    for (std::size_t index = 0; index < std::min(stated.cameras.size(), project.cameras.size()); ++index)
      stated.cameras[index].move = project.cameras[index].move;
    for (const std::string& part : own_settings(project, stated)) {
      if (part.find("camera") != std::string::npos)
        throw InputError(project.file,
                         fmt::format("it differs from the subject in {}, so its correction is not one of the "
                                     "subject's rig; give the subject its set-up first",
                                     part));
    }
    std::vector<CameraSource>& cameras = find_rig(edit.subject, entry.rig).cameras;
    const std::vector<CameraSource> before = cameras;
    const SharedRig found = rig_of(track);
    std::vector<double> offsets;
    for (int index = 0; index < std::ssize(cameras); ++index) {
      const CameraCorrection correction = correction_of(found, index);
      const SixNumbers& own = project.cameras[index].move;
      // What is left after a correction was saved is rounding.
      const bool is_moved = !pose_error(correction.corrected_from_calibrated, {}, {}).within(1e-6, 1e-5);
      cameras[index].move =
          is_moved ? six_from_pose(correction.corrected_from_calibrated * pose_from_six(own)) : own;
      offsets.push_back(project.cameras[index].frame_offset - correction.time_offset_frames);
    }
    take_timing(offsets, cameras, job);
    edit.states_correction = true;
    if (cameras == before) job.warn(fmt::format("the trial {} has no correction that the rig lacks", trial));
  };
  return update_subject(file, change, job);
}

}  // namespace bonetrack
