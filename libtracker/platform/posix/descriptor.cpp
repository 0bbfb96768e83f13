#include "libtracker/platform/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "libtracker/base/error.h"

namespace bonetrack {

void Descriptor::close_file(Native descriptor) {
  close(descriptor);
}

Descriptor open_to_write(const std::filesystem::path& file, bool truncate) {
  Descriptor opened(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | (truncate ? O_TRUNC : 0), 0666));
  if (!opened.is_open())
    throw InputError(file, "cannot be written: " + std::generic_category().message(errno));
  return opened;
}

}  // namespace bonetrack
