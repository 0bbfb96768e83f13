#pragma once

// The motion of one bone relative to another. docs/joints.md defines every curve.

#include "libtracker/analysis/angle_sets.h"
#include "libtracker/scene/curve.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

struct JointOptions {
  Pose proximal_from_anatomy{};  ///< See anatomy.h.
  Pose distal_from_anatomy{};
  AxisOrder order{0, 1, 2};
  const AngleSet* clinical = nullptr;  ///< In place of Cardan angles.
  /// The distal bone's pose in the proximal bone's own coordinate system at which all angles and translations
  /// are 0.
  std::optional<Pose> neutral{};
  /// For the other side's limb: the anatomical axis (0 is x) that is reversed.
  std::optional<int> mirror_axis{};
  /// The helical axis is that of the motion over this many frames; with 0, of that from the neutral pose, or
  /// else from the first.
  int helical_step = 0;

  /// By the name of an angle set, or an order such as "zxy". Throws InputError.
  void set_angles(std::string_view name);
  [[nodiscard]] bool is_euler() const { return clinical != nullptr && clinical->is_euler; }
};

/// `proximal_from_distal` in each frame where both bones have a pose.
Track relative_track(const Track& proximal, const Track& distal);

/// That pose in one frame, for `JointOptions::neutral`. Throws InputError if the frame has none.
Pose neutral_pose(const Track& proximal, const Track& distal, int frame);

/// Three angles, then three translations.
Curves joint_curves(const Track& proximal, const Track& distal, const JointOptions& options);

/// The rotation, the translation, the direction and a point of the helical axis, in the proximal anatomical
/// coordinate system.
Curves helical_curves(const Track& proximal, const Track& distal, const JointOptions& options);

/// The Cardan angles in the order x, y, z, and the position, of a frame on a bone in the world.
Curves world_curves(const Track& track, const Pose& bone_from_frame);

}  // namespace bonetrack
