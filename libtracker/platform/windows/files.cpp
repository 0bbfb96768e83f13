#include "libtracker/platform/files.h"

#include <regex>

#include "libtracker/platform/windows/win32.h"

namespace bonetrack {

// Samba shows a file with a leading dot as hidden, and Windows does not let a hidden file be written anew.
constexpr std::string_view kTemporaryPrefix = "~bonetrack-";
constexpr bool kFoldersHaveAliases = true;

bool is_file_name(std::string_view name) {
  // Windows drops a dot or a space at the end, and these names are devices whatever their extension.
  static const std::regex kUnfit(
      R"([\x00-\x1f/\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$))", std::regex::icase);
  return !name.empty() && !std::regex_search(name.begin(), name.end(), kUnfit);
}

std::string folded_name(std::string_view name) {
  std::wstring wide = std::filesystem::path(name).native();
  CharUpperBuffW(wide.data(), static_cast<DWORD>(wide.size()));
  return std::filesystem::path(wide).string();
}

// The C library's times move by an hour whenever the clocks change.
std::int64_t time_written(const std::filesystem::path& file) {
  const Descriptor opened = native::open_to_ask(file);
  FILETIME time{};
  if (!opened.is_open() || !GetFileTime(native::handle_of(opened), nullptr, nullptr, &time))
    throw std::filesystem::filesystem_error("cannot get the file's time", file, native::last_error());
  constexpr std::int64_t kTicksPerSecond = 10'000'000;
  constexpr std::int64_t kSecondsFrom1601To1970 = 11'644'473'600;
  return (std::int64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime) / kTicksPerSecond -
         kSecondsFrom1601To1970;
}

std::ifstream open_to_read(const std::filesystem::path& file) {
  std::ifstream stream;
  native::with_patience([&] {
    stream.open(file, std::ios::binary);
    return stream.is_open() ? std::error_code() : native::last_error();
  });
  return stream;
}

}  // namespace bonetrack
