#include "libtracker/platform/files.h"

#include <chrono>

#include "libtracker/base/strings.h"

namespace bonetrack {

constexpr std::string_view kTemporaryPrefix = ".bonetrack-";
constexpr bool kFoldersHaveAliases = false;

bool is_file_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." && name.find('/') == std::string_view::npos;
}

// Some disks do not tell upper from lower case.
std::string folded_name(std::string_view name) {
  return lower_case(name);
}

std::int64_t time_written(const std::filesystem::path& file) {
  const auto time = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(file));
  return std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count();
}

std::ifstream open_to_read(const std::filesystem::path& file) {
  return std::ifstream(file, std::ios::binary);
}

}  // namespace bonetrack
