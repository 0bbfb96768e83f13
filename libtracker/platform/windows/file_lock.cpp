// The lock is the file, held open with no other writer allowed. Unlike a lock on its bytes, that lasts for as
// long as a child process has the handle too.
#include "libtracker/platform/file_lock.h"

#include "libtracker/base/error.h"
#include "libtracker/platform/windows/win32.h"

namespace bonetrack {

std::optional<FileLock> FileLock::take(const std::filesystem::path& file) {
  Descriptor opened = native::open_file(file, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, OPEN_ALWAYS);
  if (opened.is_open()) return FileLock(std::move(opened));
  const std::error_code error = native::last_error();
  if (error.value() == ERROR_SHARING_VIOLATION) return std::nullopt;
  throw InputError(file, "cannot be written: " + error.message());
}

bool FileLock::is_held(const std::filesystem::path& file) {
  const Descriptor opened = native::open_file(file, GENERIC_READ, FILE_SHARE_READ, OPEN_EXISTING);
  return !opened.is_open() && GetLastError() == ERROR_SHARING_VIOLATION;
}

}  // namespace bonetrack
