#include "libtracker/api/bridge.h"

#include <fmt/core.h>

#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {

Pose from_public(const v1::Pose& pose) {
  if (const std::optional<Pose> rigid = pose_from_matrix(pose, true)) return *rigid;
  throw InputError(
      "a pose must be a rotation and a translation, as a 4 x 4 matrix whose last row is 0 0 0 1");
}

Track from_public(const v1::Track& track) {
  Track result(track.size());
  for (std::size_t frame = 0; frame < track.size(); ++frame) {
    try {
      if (track[frame]) result[frame] = from_public(*track[frame]);
    } catch (const InputError& error) {
      throw InputError(fmt::format("frame {}: {}", frame, error.what()));
    }
  }
  return result;
}

Tracks from_public(const v1::Tracks& tracks) {
  Tracks result;
  for (const v1::Track& track : tracks) result.push_back(from_public(track));
  return result;
}

Job from_public(const v1::Job& job) {
  return {job.on_progress, job.on_warning, job.stop};
}

v1::Pose to_public(const Pose& pose) {
  return matrix_from_pose(pose, true);
}

v1::Track to_public(const Track& track) {
  v1::Track result;
  for (const std::optional<Pose>& pose : track)
    result.push_back(pose ? std::optional(to_public(*pose)) : std::nullopt);
  return result;
}

v1::Tracks to_public(const Tracks& tracks) {
  v1::Tracks result;
  for (const Track& track : tracks) result.push_back(to_public(track));
  return result;
}

SharedRig from_public(const std::vector<v1::CameraFit>& cameras, const Trial& trial) {
  if (!cameras.empty() && cameras.size() != trial.views.size())
    throw InputError(
        fmt::format("{} cameras are given, and the trial has {}", cameras.size(), trial.views.size()));
  Rig rig;
  for (const v1::CameraFit& camera : cameras) {
    if (!(std::abs(camera.time_offset_frames) <= kMaxFrames))
      throw InputError(fmt::format("a camera's time offset cannot be {}", camera.time_offset_frames));
    const Pose fitted = from_public(camera.camera_from_world);
    const Pose& given = trial.views[rig.size()].camera.camera_from_world;
    rig.push_back({fitted == given ? Pose{} : fitted * inverse(given),
                   camera.time_offset_frames,
                   {camera.measured_time_offset_frames, camera.time_offset_uncertainty_frames,
                    camera.correction_pixels}});
  }
  return shared_rig(std::move(rig));
}

std::vector<v1::CameraFit> to_public(const SharedRig& rig, const std::vector<CameraReport>& measured,
                                     const Trial& trial) {
  std::vector<v1::CameraFit> cameras;
  for (int index = 0; index < std::ssize(trial.views); ++index) {
    const CameraCorrection correction = correction_of(rig, index);
    const CameraReport& report = index < std::ssize(measured) ? measured[index] : correction.measured;
    cameras.push_back({to_public(corrected(trial.views[index].camera, correction).camera_from_world),
                       correction.time_offset_frames, report.time_offset_frames,
                       report.time_offset_uncertainty_frames, report.correction_pixels});
  }
  return cameras;
}

std::vector<v1::Finding> to_public(const std::vector<Finding>& findings) {
  std::vector<v1::Finding> all;
  for (const Finding& one : findings) all.push_back({one.cause, one.camera, one.bone, one.remedy, one.seen});
  return all;
}

void check_index(std::string_view what, int index, std::size_t count) {
  if (index < 0 || static_cast<std::size_t>(index) >= count)
    throw InputError(fmt::format("there is no {} {}: the trial has {}, counted from 0", what, index, count));
}

}  // namespace bonetrack
