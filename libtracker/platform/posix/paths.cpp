#include "libtracker/platform/paths.h"

#include "libtracker/platform/native.h"

namespace bonetrack {

namespace fs = std::filesystem;

std::string utf8_from_path(const fs::path& path) {
  return path.generic_string();
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool native::have_one_identity(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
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
