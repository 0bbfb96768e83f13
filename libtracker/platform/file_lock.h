#pragma once

#include <filesystem>
#include <optional>

#include "libtracker/platform/descriptor.h"

namespace bonetrack {

/// A lock that the system drops when its holders end, however they end, and so never goes stale.
class FileLock {
 public:
  /// Empty if another process holds it. Throws InputError where the disk has no locks.
  static std::optional<FileLock> take(const std::filesystem::path& file);
  static bool is_held(const std::filesystem::path& file);

  [[nodiscard]] Descriptor::Native descriptor() const { return file_.descriptor(); }

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace bonetrack
