#pragma once

#include "libtracker/estimation/trajectory.h"
#include "libtracker/scene/rig.h"

namespace bonetrack {

/// Where the cameras stand and when they expose: as the trial states it, and then corrected.
class ViewGeometry {
 public:
  /// `rig` may be empty.
  ViewGeometry(const Trial& trial, Rig rig);

  [[nodiscard]] int camera_count() const { return static_cast<int>(given_.size()); }
  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] const Camera& given(int camera) const { return given_[camera]; }
  [[nodiscard]] Pose camera_from_world(int camera) const;
  /// A camera's image n is the nearest to frame n plus the whole frames, and shows the fraction later still.
  [[nodiscard]] int whole_frames(int camera) const;
  [[nodiscard]] double fraction(int camera) const;

  /// How the matcher, which has the cameras as given, must move a piece in one frame. One that is not seen
  /// there travels with the first that is.
  [[nodiscard]] Displacement displacement(const Skeleton& skeleton, const Trajectories& trajectories,
                                          int piece, int frame) const;

  /// For a faulty rig that may not be corrected: two views may miss each other across the plane of their rays
  /// at no cost. They would otherwise meet by rotating the bone.
  [[nodiscard]] ViewGeometry with_open_parallax() const {
    ViewGeometry open = *this;
    open.is_parallax_open_ = true;
    return open;
  }
  [[nodiscard]] bool is_parallax_open() const { return is_parallax_open_; }

 private:
  std::vector<Camera> given_;
  std::vector<double> stated_offsets_;
  Rig rig_;
  bool is_parallax_open_ = false;
};

}  // namespace bonetrack
