#include "libtracker/platform/paths.h"

namespace bonetrack {

namespace fs = std::filesystem;

std::string utf8_from_path(const fs::path& path) {
  return path.generic_string();
}

fs::path absolute_path(const fs::path& path) {
  return fs::absolute(path);
}

fs::path normal_path(const fs::path& path) {
  return path.lexically_normal();
}

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

fs::path relative_path(const fs::path& path, const fs::path& base) {
  return path.lexically_relative(base);
}

std::vector<FolderEntry> entries_of(const fs::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
    entries.push_back({entry.path(), entry.is_directory(ignored)});
  return entries;
}

}  // namespace bonetrack
