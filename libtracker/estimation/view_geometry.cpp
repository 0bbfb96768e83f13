#include "libtracker/estimation/view_geometry.h"

#include <algorithm>

namespace bonetrack {

ViewGeometry::ViewGeometry(const Trial& trial, Rig rig) : given_(trial.cameras()), rig_(std::move(rig)) {
  rig_.resize(given_.size());
  for (const View& view : trial.views) stated_offsets_.push_back(view.time_offset_frames);
}

Pose ViewGeometry::camera_from_world(int camera) const {
  return corrected(given_[camera], rig_[camera]).camera_from_world;
}

int ViewGeometry::whole_frames(int camera) const {
  // Views that are exposed in turn stay paired as they are, on whichever side of a half the estimate falls.
  const double offset = stated_offsets_[camera] + rig_[camera].time_offset_frames;
  return static_cast<int>(std::copysign(std::floor(std::abs(offset) + 0.35), offset));
}

double ViewGeometry::fraction(int camera) const {
  return stated_offsets_[camera] + rig_[camera].time_offset_frames - whole_frames(camera);
}

Displacement ViewGeometry::displacement(const Skeleton& skeleton, const Trajectories& trajectories, int piece,
                                        int frame) const {
  const auto moves = [&](int one) {
    const Run* run = trajectories.empty() ? nullptr : trajectories[one].run_at(frame);
    return run != nullptr && run->is_video;
  };
  const auto first = std::ranges::find_if(skeleton.order(), moves);
  const Trajectory* leading =
      first == skeleton.order().end() ? nullptr : &trajectories[moves(piece) ? piece : *first];
  std::vector<Pose> motions(given_.size());
  bool is_none = true;
  for (int camera = 0; camera < camera_count(); ++camera) {
    if (rig_[camera].corrected_from_calibrated != Pose{})
      motions[camera] = inverse(given_[camera].camera_from_world) * camera_from_world(camera);
    if (leading != nullptr && fraction(camera) != 0)
      motions[camera] =
          motions[camera] * leading->at(frame, fraction(camera)).pose * inverse(leading->poses[frame]);
    is_none = is_none && motions[camera] == Pose{};
  }
  return is_none ? nullptr : std::make_shared<const std::vector<Pose>>(std::move(motions));
}

}  // namespace bonetrack
