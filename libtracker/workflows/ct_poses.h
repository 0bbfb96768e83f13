#pragma once

// Poses of Autoscoper's cropped volumes, and of the same bones in the coordinates of their CT.

#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

/// Each is empty, one trial of the cropped volumes, or one of SlicerAutoscoperM's .tfm files for each bone.
struct CtPoseSettings {
  std::vector<std::filesystem::path> to_ct{};
  std::vector<std::filesystem::path> from_ct{};
};
void declare(OptionTable& table, CtPoseSettings& settings);

/// The same motion of every voxel, from the coordinates that the settings ask for. With both, the poses go
/// from one crop of a CT to another.
PoseFile change_coordinates(PoseFile poses, const CtPoseSettings& settings, RunFiles& files, const Job& job);

}  // namespace bonetrack
