#pragma once

// Anatomical coordinate systems. Each function returns `bone_from_anatomy`.

#include <filesystem>
#include <string_view>

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// At the centre of the solid bone, with z along its length and y across its least width. Both point to the
/// side where the bone tapers, so the result does not depend on how the bone lay in the scanner.
Pose inertia_coordinate_system(const Bone& bone);

/// From three points in the bone's coordinate system: the origin, a point on the first of `axes`, and a point
/// in the plane of both, on the positive side of the second. Throws InputError if they lie on a line.
Pose landmark_coordinate_system(const std::array<Vec3, 3>& landmarks, std::string_view axes = "zy");

}  // namespace bonetrack
