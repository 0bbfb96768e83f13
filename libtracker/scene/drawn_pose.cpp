#include "libtracker/scene/drawn_pose.h"

#include <cmath>

namespace bonetrack {
namespace {

/// The keys that tell how the bone moves at `key`, as frames counted from it. The key itself counts only if
/// the others are too few, so that the bone follows in every view when that key is dragged.
std::vector<int> knots_around(const BoneTrack& track, int key) {
  std::vector<int> knots;
  for (const int step : {-1, 1, -2, 2, -3, 3}) {
    const bool is_usable =
        track.has_key(key + step) && (track.is_suspect(key) || !track.is_suspect(key + step));
    if (is_usable && knots.size() < 4) knots.push_back(step);
  }
  if (knots.size() < 3) knots.push_back(0);
  return knots;
}

double lagrange_weight(const std::vector<int>& knots, int knot, double time) {
  double weight = 1;
  for (const int other : knots) weight *= other == knot ? 1 : (time - other) / (knot - other);
  return weight;
}

Pose pose_after(const BoneTrack& track, int key, double frames, const Vec3& centre) {
  const Pose& pose = *track.poses()[key];
  if (frames == 0) return pose;
  const std::vector<int> knots = knots_around(track, key);
  Motion motion;
  for (const int knot : knots) {
    const double weight = lagrange_weight(knots, knot, frames) - lagrange_weight(knots, knot, 0);
    const Motion step = motion_between(pose, *track.poses()[key + knot], centre);
    motion.translation_mm += weight * step.translation_mm;
    motion.rotation_radians += weight * step.rotation_radians;
  }
  return moved(pose, centre, motion);
}

}  // namespace

Pose seen_as_calibrated(const Pose& pose, const Camera& calibrated, const CameraCorrection& correction) {
  if (correction.corrected_from_calibrated == Pose{}) return pose;
  return inverse(calibrated.camera_from_world) * corrected(calibrated, correction).camera_from_world * pose;
}

int frames_to_shown_key(double time_offset_frames) {
  return static_cast<int>(time_offset_frames + std::copysign(0.4, time_offset_frames));
}

std::optional<Pose> pose_to_draw(const Trial& trial, const BoneTrack& track, int bone, int frame,
                                 int camera) {
  const View& view = trial.views.at(camera);
  const CameraCorrection correction = correction_of(track.rig_at(frame), camera);
  const double offset = view.time_offset_frames + correction.time_offset_frames;
  const double moment = frame + offset;
  for (const int key : {frame + frames_to_shown_key(offset), static_cast<int>(std::floor(moment)),
                        static_cast<int>(std::ceil(moment))}) {
    if (!track.has_key(key)) continue;
    return seen_as_calibrated(pose_after(track, key, moment - key, trial.bones.at(bone).centre), view.camera,
                              correction);
  }
  return std::nullopt;
}

}  // namespace bonetrack
