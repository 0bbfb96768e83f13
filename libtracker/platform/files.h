// A file's name, time and opening, in which systems differ.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace bonetrack {

/// How the name of a file begins while it is being written.
extern const std::string_view kTemporaryPrefix;
/// Whether a folder has other names than its own even without links: in another case, or shortened.
extern const bool kFoldersHaveAliases;

/// Whether this system takes the text for the name of one file or folder, just as it is.
bool is_file_name(std::string_view name);
/// The same for two names that one folder may not hold side by side.
std::string folded_name(std::string_view name);

/// In whole seconds since 1970, UTC. Throws std::filesystem::filesystem_error.
std::int64_t time_written(const std::filesystem::path& file);

/// For its bytes. It waits for a program that is just replacing the file. If that fails, `errno` says why.
std::ifstream open_to_read(const std::filesystem::path& file);

}  // namespace bonetrack
