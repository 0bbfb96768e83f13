#pragma once

#include <filesystem>

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Whether the name ends in .stl, .obj or .ply, in any case.
bool is_mesh_file(const std::filesystem::path& file);

/// A mesh of at least one triangle, with equal vertices joined. Throws InputError.
Mesh read_mesh(const std::filesystem::path& file);

/// The `mesh_bone` of a file, named by the file's base name.
Bone load_mesh_bone(const std::filesystem::path& file);

}  // namespace bonetrack
