#include "libtracker/platform/paths.h"

#include "libtracker/base/strings.h"
#include "libtracker/platform/native.h"

namespace bonetrack {
namespace fs = std::filesystem;

fs::path path_from_utf8(std::string_view text) {
  return fs::path(std::u8string(text.begin(), text.end())).make_preferred();
}

std::string extension_of(const fs::path& file) {
  return lower_case(utf8_from_path(file.extension()));
}

std::string name_before_dot(const fs::path& file) {
  const std::string name = utf8_from_path(file.filename());
  return name.substr(0, name.find('.'));
}

std::vector<FolderEntry> entries_of(const fs::path& folder) {
  std::error_code ignored;
  return entries_of(folder, ignored);
}

bool has_content(const fs::path& path) {
  std::error_code error;
  return fs::file_size(path, error) > 0 && !error;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  if (a.empty() || b.empty()) return false;
  if (native::have_one_identity(a, b)) return true;
  const fs::path first = real_path(a);
  return !first.empty() && first == real_path(b);
}

}  // namespace bonetrack
