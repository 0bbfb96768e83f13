#pragma once

#include <optional>

#include "libtracker/registration/shape.h"

namespace bonetrack {

/// If `part` was cut from the same scan as `whole` and lies inside it, as one metacarpal does in a listed
/// pair: `whole_from_part`.
std::optional<Pose> locate_part(const Bone& part, const Shape& part_shape, const Bone& whole);

}  // namespace bonetrack
