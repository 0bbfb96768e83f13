#pragma once

#include <filesystem>
#include <string_view>

#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

/// `bone_from_anatomy` from a file that holds a 4 x 4 matrix or three landmarks. Landmarks that state a
/// patient space are brought from it into the coordinates of `bone`; without a bone, those are LPS.
Pose read_coordinate_system(const std::filesystem::path& file, std::string_view landmark_axes = "zy",
                            const Bone* bone = nullptr, const Job& job = {});

/// The same for "bone", which has the bone's own axes at its centre, for "inertia", or for a file.
Pose coordinate_system_named(const std::string& name, const std::string& landmark_axes, const Bone& bone,
                             RunFiles& files, const Job& job);
/// --landmark-axes.
Option landmark_axes_option();

/// Brings points that state a patient space into the bone's coordinates, and warns if they lie far from it.
/// `source` names them.
void move_onto_bone(const std::string& source, Landmarks& landmarks, const Bone& bone, const Job& job);

}  // namespace bonetrack
