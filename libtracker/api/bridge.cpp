#include "libtracker/api/bridge.h"

#include <fmt/core.h>

#include "libtracker/geometry/rigid_matrix.h"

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

void check_index(std::string_view what, int index, std::size_t count) {
  if (index < 0 || static_cast<std::size_t>(index) >= count)
    throw InputError(fmt::format("there is no {} {}: the trial has {}, counted from 0", what, index, count));
}

}  // namespace bonetrack
