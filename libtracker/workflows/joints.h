#pragma once

#include "libtracker/scene/curve.h"
#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

struct JointSettings {
  std::string proximal = "0";
  std::string distal = "1";
  /// Of the proximal and the distal bone: "bone", "inertia", or a file. Unset: the one that is
  /// stored with the bone, or else "bone".
  std::array<std::optional<std::string>, 2> coordinate_systems{};
  std::string landmark_axes = "zy";
  std::string angles = "xyz";
  std::optional<int> neutral{};
  std::filesystem::path neutral_poses{};
  std::optional<std::string> mirror{};
  bool helical = false;
  std::optional<int> helical_step{};
  bool distance = false;

  /// For front ends that hold these as values. Each stands in for the options above that name it.
  std::optional<std::array<int, 2>> bones{};
  std::array<std::optional<Pose>, 2> bone_from_anatomy{};
  PoseFileSettings reading{};  ///< Of `neutral_poses`.
};
void declare(OptionTable& table, JointSettings& settings);

/// `bone_from_anatomy` for "bone", which has the bone's own axes at its centre, for "inertia", or from a
/// file.
Pose coordinate_system_named(const std::string& name, const std::string& landmark_axes, const Bone& bone,
                             RunFiles& files, const Job& job);

struct JointMotion {
  Curves curves{};  ///< Three angles, three translations, and what else was asked for.
  Curve suspect{};  ///< 1 in the frames where a value rests on a suspect pose, and 0 in the others.
  /// Of the translation and of the rotation, from those of the two poses; NaN where either has none.
  Curves uncertainty{};
  std::array<Pose, 2> bone_from_anatomy{};  ///< Those that the proximal and the distal bone were measured in.

  /// The columns of a table: `suspect` and the uncertainty come last.
  [[nodiscard]] Curves columns() const;
};

/// The motion of one bone relative to another, in the selected frames. After a stop request the distances are
/// incomplete.
JointMotion joint_motion(const Loaded& loaded, const NamedTrack& track,
                         const std::optional<FrameRange>& frames, const JointSettings& given, RunFiles& files,
                         const Job& job);

/// CSV; or, for a file whose name ends in .mot, OpenSim's table, which cannot hold the flags.
std::string format_joint(const std::filesystem::path& file, const JointMotion& motion, const Loaded& loaded,
                         const Job& job);

}  // namespace bonetrack
