#pragma once

#include <span>

#include "libtracker/geometry/pose.h"
#include "libtracker/mesh/signed_distance.h"

namespace bonetrack {

struct Obstacle {
  const SignedDistance* surface = nullptr;
  Pose world_from_bone{};
};

/// A string that is pulled taut between two points of the world: the shortest of those that start out on each
/// side of the obstacles. An end may lie under a surface, and the string then rises from it. Empty if no way
/// is found.
std::vector<Vec3> taut_path(const Vec3& from, const Vec3& to, std::span<const Obstacle> obstacles);

double length_of(std::span<const Vec3> path);

}  // namespace bonetrack
