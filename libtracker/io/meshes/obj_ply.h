#pragma once

#include <filesystem>
#include <string_view>

#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// False in a build without Assimp, where `parse_obj_or_ply` throws an InputError that says so.
bool reads_obj_and_ply();

/// The extension of `file` says which it is. Nothing else is opened, not even an OBJ file's materials.
Mesh parse_obj_or_ply(const std::filesystem::path& file, std::string_view bytes);

}  // namespace bonetrack
