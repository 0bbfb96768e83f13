#include "libtracker/platform/shared_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

bool is_still_at(const Descriptor& opened, const fs::path& path) {
  struct stat held{};
  struct stat named{};
  return fstat(opened.descriptor(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

std::optional<FileVersion> version_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  std::error_code ignored;
  return FileVersion{static_cast<std::int64_t>(status.st_dev), static_cast<std::int64_t>(status.st_ino),
                     status.st_size, status.st_ctime,
                     fs::last_write_time(file, ignored).time_since_epoch().count()};
}

UpdateLock::UpdateLock(const fs::path& file) : path_(lock_file_of(file)) {
  // The holder removes the file, so one that was opened before may no longer be the lock.
  do {
    held_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    // It may be a colleague's, in a folder that the lab shares.
    if (!held_.is_open() && errno == EACCES) held_ = Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    if (!held_.is_open()) return;  // Writing the file itself will name the cause.
    while (flock(held_.descriptor(), LOCK_EX) != 0) {
      if (errno != EINTR) return;
    }
  } while (!is_still_at(held_, path_));
}

UpdateLock::~UpdateLock() {
  std::error_code ignored;
  if (held_.is_open()) fs::remove(path_, ignored);
}

}  // namespace bonetrack
