#pragma once

#include <array>
#include <optional>
#include <span>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// The rotation that a matrix from a file stands for: itself, or the nearest one where it was written with
/// few digits. Empty for a matrix that scales, shears or mirrors.
std::optional<Mat3> as_rotation(const Mat3& matrix);

/// The pose in the 16 values of a 4 x 4 matrix, if it is rigid.
std::optional<Pose> pose_from_matrix(std::span<const double> values, bool by_rows);
std::array<double, 16> matrix_from_pose(const Pose& pose, bool by_rows);

}  // namespace bonetrack
