#pragma once

#include <filesystem>

namespace bonetrack {

/// Throws InputError for an STL, OBJ or PLY file with more triangles than the limit, without holding the file
/// in memory.
void check_mesh_size(const std::filesystem::path& file);

}  // namespace bonetrack
