#pragma once

#include <filesystem>
#include <string_view>

#include "libtracker/base/job.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// `bone_from_anatomy` from a file that holds a 4 x 4 matrix or three landmarks. Landmarks that state a
/// patient space are brought from it into the coordinates of `bone`; without a bone, those are LPS.
Pose read_coordinate_system(const std::filesystem::path& file, std::string_view landmark_axes = "zy",
                            const Bone* bone = nullptr, const Job& job = {});

}  // namespace bonetrack
