#pragma once

#include "libtracker/workflows/joint_choice.h"
#include "libtracker/workflows/pose_files.h"
#include "libtracker/workflows/result_output.h"

namespace bonetrack {

struct JointSettings {
  JointChoice choice{};
  /// Of the proximal and the distal bone: "bone", "inertia", or a file. Unset: the one that is
  /// stored with the bone, or else "bone".
  std::array<std::optional<std::string>, 2> coordinate_systems{};
  std::string landmark_axes = "zy";
  std::optional<std::string> angles{};
  std::optional<int> neutral{};
  std::filesystem::path neutral_poses{};
  std::optional<std::string> side{};
  std::optional<std::string> mirror{};
  bool helical = false;
  std::optional<int> helical_step{};
  bool distance = false;

  /// For front ends that hold these as values, in place of `coordinate_systems`.
  std::array<std::optional<Pose>, 2> bone_from_anatomy{};
  PoseFileSettings reading{};  ///< Of `neutral_poses`.
};
void declare(OptionTable& table, JointSettings& settings);

struct JointMotion {
  Curves curves{};    ///< Three angles, three translations, and what else was asked for.
  PoseMarks marks{};  ///< A frame is suspect if any value of it rests on a suspect pose.
  /// Of the translation, of the rotation, and of each angle; NaN where either pose has none.
  Curves uncertainty{};
  std::array<Pose, 2> bone_from_anatomy{};  ///< Those that the proximal and the distal bone were measured in.

  /// The columns of a table: `suspect` and the uncertainty come last.
  [[nodiscard]] Curves columns() const;
};

/// The motion of one bone relative to another, in the selected frames. After a stop request the distances are
/// incomplete.
JointMotion joint_motion(const Loaded& loaded, const NamedTrack& track,
                         const std::optional<FrameRange>& frames, const JointSettings& settings,
                         RunFiles& files, const Job& job);

Figure figure_of(const JointMotion& motion, const Loaded& loaded, const Job& job);

/// Also, for a file whose name ends in .mot, OpenSim's table, which cannot hold the flags.
std::string format_result(const std::filesystem::path& file, const JointMotion& motion, const Loaded& loaded,
                          const FigureSettings& settings, const Job& job);

}  // namespace bonetrack
