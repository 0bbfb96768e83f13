// What the shared sources of this folder need from posix/ or windows/.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace bonetrack::native {

/// With `sync`, it returns once the bytes have reached the disk.
std::error_code write_bytes(const std::filesystem::path& file, std::string_view content, bool sync);
/// Why a file that exists may not be replaced.
std::error_code check_replaceable(const std::filesystem::path& file);
/// Renames in one step. A file that is at `to` gives way, and hands on who may use it.
std::error_code move_over(const std::filesystem::path& from, const std::filesystem::path& to);
/// With those above it.
std::error_code make_folders(const std::filesystem::path& folder);
/// The cause of a failed write, in a user's words.
std::string cause_of(const std::error_code& error);
/// Where a link leads; any other path as it is.
std::filesystem::path behind_link(const std::filesystem::path& file);
/// Whether both exist, and the disk says that they are one. Some disks never do.
bool have_one_identity(const std::filesystem::path& a, const std::filesystem::path& b);

/// The program, and the shared library that holds this code if there is one.
std::vector<std::filesystem::path> own_files();
/// Loads a shared library for good. Null, with the cause in `failure`, if the function cannot be had.
void* library_function(const std::filesystem::path& library, const char* function, std::string& failure);

}  // namespace bonetrack::native
