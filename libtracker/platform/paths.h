#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bonetrack {

std::filesystem::path path_from_utf8(std::string_view text);
/// With forward slashes on every system.
std::string utf8_from_path(const std::filesystem::path& path);
/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);
/// The file's name up to its first dot.
std::string name_before_dot(const std::filesystem::path& file);
/// False, rather than an exception, for a path that cannot be looked up.
bool is_present(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

/// Whether it is an ordinary file that is not empty, so that replacing it would lose something.
bool has_content(const std::filesystem::path& path);
/// By any links or spellings; neither has to exist. An empty path is no file.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace bonetrack
