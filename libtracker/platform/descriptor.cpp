#include "libtracker/platform/descriptor.h"

#include <fcntl.h>

#include <cerrno>
#include <system_error>

#include "libtracker/base/error.h"

namespace bonetrack {

Descriptor open_to_write(const std::filesystem::path& file, int flags) {
  Descriptor opened(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666));
  if (opened.descriptor() < 0)
    throw InputError(file, "cannot be written: " + std::generic_category().message(errno));
  return opened;
}

}  // namespace bonetrack
