#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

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

// These stand for functions of std::filesystem, which in GCC's library for Windows lose the server of a
// network path and fail on long paths.

std::filesystem::path absolute_path(const std::filesystem::path& path);
/// Without "." and "..", by its spelling alone.
std::filesystem::path normal_path(const std::filesystem::path& path);
/// Absolute, with its links followed as far as it exists. Empty if it cannot be looked up.
std::filesystem::path real_path(const std::filesystem::path& path);
/// The way from `base` to `path`, by their spelling alone. Empty if they are on different drives or shares.
std::filesystem::path relative_path(const std::filesystem::path& path, const std::filesystem::path& base);

struct FolderEntry {
  std::filesystem::path path;
  bool is_folder = false;  ///< Or a link to one.
};

/// In no order. None if the folder cannot be read, and `error` then says why.
std::vector<FolderEntry> entries_of(const std::filesystem::path& folder, std::error_code& error);
std::vector<FolderEntry> entries_of(const std::filesystem::path& folder);

/// Whether it is an ordinary file that is not empty, so that replacing it would lose something.
bool has_content(const std::filesystem::path& path);
/// By any links or spellings; neither has to exist. An empty path is no file.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace bonetrack
