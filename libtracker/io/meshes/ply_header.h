#pragma once

#include <filesystem>
#include <string_view>

namespace bonetrack {

/// Throws InputError if the file holds less than its header states. Assimp believes a PLY header: it
/// allocates what that states, and makes up what a cut file lacks.
void check_ply_is_whole(const std::filesystem::path& file, std::string_view bytes);

}  // namespace bonetrack
