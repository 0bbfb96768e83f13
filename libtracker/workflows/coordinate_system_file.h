#pragma once

#include <filesystem>
#include <string_view>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// `bone_from_anatomy` from a table that holds a 4 x 4 matrix, or three landmarks as rows of x, y and z. Rows
/// and columns may have names.
Pose read_coordinate_system(const std::filesystem::path& file, std::string_view landmark_axes = "zy");

}  // namespace bonetrack
