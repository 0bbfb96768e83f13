// For a file that several programs change.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "libtracker/platform/descriptor.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

/// Differs whenever a file has been written or replaced.
using FileVersion = std::array<std::int64_t, 5>;

/// Empty where there is no file.
std::optional<FileVersion> version_of(const std::filesystem::path& file);

/// While it lives, no other thread or process has one for the same file, so it may read, change and replace
/// that. It is a hidden file beside that one, which goes with it. On a disk that has no locks it locks
/// nothing.
class UpdateLock {
 public:
  /// Waits for its turn.
  explicit UpdateLock(const std::filesystem::path& file);
  UpdateLock(const UpdateLock&) = delete;
  UpdateLock& operator=(const UpdateLock&) = delete;
  ~UpdateLock();

 private:
  static std::filesystem::path lock_file_of(const std::filesystem::path& file) {
    const std::filesystem::path target = real_path(file);
    return target.parent_path() / ("." + target.filename().string() + ".lock");
  }

  std::filesystem::path path_;
  Descriptor held_{-1};
};

}  // namespace bonetrack
