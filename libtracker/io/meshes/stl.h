#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// Binary or ASCII STL, told apart by content and not by the word "solid". `file` is for messages.
Mesh parse_stl(const std::filesystem::path& file, std::string_view bytes);

/// `head` is the file's first KiB or more.
bool is_ascii_stl(std::string_view head);
/// How many a binary file of `size` bytes holds. Throws InputError if it is cut short.
std::size_t binary_stl_triangles(const std::filesystem::path& file, std::string_view head,
                                 std::uintmax_t size);

/// Binary STL, for `write_file`.
std::string format_stl(const Mesh& mesh);

}  // namespace bonetrack
