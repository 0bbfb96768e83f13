// Points on a bone, as a user gives them.
#pragma once

#include "libtracker/workflows/open.h"

namespace bonetrack {

/// The two sides of the first = in "NAME=VALUE". Throws InputError, with the flag and an `example`, if one is
/// empty.
std::pair<std::string, std::string> split_assignment(const std::string& flag, const std::string& text,
                                                     const char* example);

/// "X,Y,Z", or several such in one list; a file of landmarks; or a mesh, whose vertices are the points.
std::vector<Vec3> points_from(const std::string& text, const Loaded& loaded, int bone, RunFiles& files,
                              const Job& job);

/// Those of a file, by their names. If it does not have the `wanted` names, in any case, they go to those in
/// order.
NamedPoints named_points_from(const std::filesystem::path& file, const std::vector<std::string>& wanted,
                              const Bone& bone, RunFiles& files, const Job& job);

}  // namespace bonetrack
