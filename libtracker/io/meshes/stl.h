#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// Binary or ASCII STL, told apart by content and not by the word "solid". `file` is for messages.
Mesh parse_stl(const std::filesystem::path& file, std::string_view bytes);

/// Binary STL, for `write_file`.
std::string format_stl(const Mesh& mesh);

}  // namespace bonetrack
