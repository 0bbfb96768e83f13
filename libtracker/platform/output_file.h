#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace bonetrack {

/// Writes a file whole or not at all: on any failure, InputError is thrown and an older file stays as it was.
/// A link is followed, and a device or a pipe is written in place. On Windows, a file that another program
/// holds is waited for, for two seconds.
void write_file(const std::filesystem::path& file, std::string_view content);

/// The same promise for a writer that needs a path: `write` fills a temporary file, which then takes the
/// place of `file`. It does not wait for the disk, and so suits bulk output such as frames. `final_name`
/// is asked once it is written, and may give another name in the same folder.
void write_file_with(const std::filesystem::path& file,
                     const std::function<void(const std::filesystem::path& temporary)>& write,
                     const std::function<std::filesystem::path()>& final_name = {});

/// Renames within a disk, in place of any file at `to`, or throws InputError.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Whether writing to it fills a stream, and replaces no file.
bool is_device(const std::filesystem::path& file);

/// Throws now what `write_file` would throw after a long job. Leaves nothing behind.
void check_writable(const std::filesystem::path& file);

/// Makes a folder and its missing parents, or throws InputError.
void make_folder(const std::filesystem::path& folder);

}  // namespace bonetrack
