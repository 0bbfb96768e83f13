#include <algorithm>

#include "libtracker/platform/native.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/windows/win32.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

std::error_code try_to_open(const fs::path& file, DWORD access, DWORD sharing) {
  const Descriptor opened = native::open_file(file, access, sharing, OPEN_EXISTING);
  return opened.is_open() ? std::error_code() : native::last_error();
}

/// What a file inherits from its folder is the new one's already.
void copy_access_rights(const fs::path& from, const fs::path& to) {
  DWORD size = 0;
  GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<std::byte> rights(size);
  if (size > 0 && GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, rights.data(), size, &size))
    SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, rights.data());
}

}  // namespace

std::error_code native::write_bytes(const fs::path& file, std::string_view content, bool sync) {
  Descriptor opened(-1);
  const std::error_code error = with_patience([&] {
    opened = open_file(file, GENERIC_WRITE, kShareAll, is_device(file) ? OPEN_EXISTING : CREATE_ALWAYS);
    return opened.is_open() ? std::error_code() : last_error();
  });
  if (error) return error;
  // A network disk refuses much larger pieces.
  constexpr std::size_t kPieceBytes = 16 << 20;
  for (DWORD written = 0; !content.empty(); content.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min(content.size(), kPieceBytes));
    if (!WriteFile(handle_of(opened), content.data(), size, &written, nullptr)) return last_error();
  }
  const bool is_safe = !sync || FlushFileBuffers(handle_of(opened)) ||
                       GetLastError() == ERROR_INVALID_FUNCTION || GetLastError() == ERROR_NOT_SUPPORTED;
  return is_safe ? std::error_code() : last_error();
}

std::error_code native::check_replaceable(const fs::path& file) {
  return with_patience([&] { return try_to_open(file, GENERIC_WRITE | DELETE, kShareAll); });
}

std::error_code native::move_over(const fs::path& from, const fs::path& to) {
  copy_access_rights(to, from);
  return with_patience([&] {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return std::error_code();
    const std::error_code error = last_error();
    if (error.value() != ERROR_ACCESS_DENIED) return error;
    // That is also the answer for a file that is open, or was a moment ago, where we have the right to
    // replace it.
    const std::error_code refusal = try_to_open(to, GENERIC_WRITE | DELETE, kShareAll);
    return refusal && !is_held_elsewhere(refusal)
               ? error
               : std::error_code(ERROR_SHARING_VIOLATION, std::system_category());
  });
}

std::error_code native::make_folders(const fs::path& folder) {
  if (is_folder(folder)) return {};
  const fs::path whole = absolute_path(folder);
  // If one above cannot be made, neither can this.
  if (whole.has_relative_path()) make_folders(whole.parent_path());
  if (CreateDirectoryW(whole.c_str(), nullptr)) return {};
  const std::error_code error = last_error();
  return is_folder(whole) ? std::error_code() : error;
}

std::string native::cause_of(const std::error_code& error) {
  return is_held_elsewhere(error) ? "another program has it open; close it there, or choose another name"
                                  : error.message();
}

fs::path native::behind_link(const fs::path& file) {
  const DWORD attributes = GetFileAttributesW(file.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0
             ? real_path(file)
             : file;
}

bool is_device(const fs::path& file) {
  // Windows spells out NUL and CON as it does a pipe.
  return !file.empty() && absolute_path(file).native().starts_with(LR"(\\.\)");
}

}  // namespace bonetrack
