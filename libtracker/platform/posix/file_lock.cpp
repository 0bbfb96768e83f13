#include "libtracker/platform/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <system_error>

#include "libtracker/base/error.h"

namespace bonetrack {

std::optional<FileLock> FileLock::take(const std::filesystem::path& file) {
  Descriptor opened = open_to_write(file);
  if (flock(opened.descriptor(), LOCK_EX | LOCK_NB) == 0) return FileLock(std::move(opened));
  if (errno == EWOULDBLOCK) return std::nullopt;
  throw InputError(file, "cannot be locked: " + std::generic_category().message(errno) +
                             "; put the results on a disk that has flock");
}

bool FileLock::is_held(const std::filesystem::path& file) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return flock(opened.descriptor(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace bonetrack
