#include "libtracker/base/error.h"
#include "libtracker/platform/native.h"
#include "libtracker/platform/windows/win32.h"

namespace bonetrack {

void Descriptor::close_file(Native descriptor) {
  CloseHandle(native::handle_of(descriptor));
}

Descriptor open_to_write(const std::filesystem::path& file, bool truncate) {
  Descriptor opened = native::open_file(file, GENERIC_READ | GENERIC_WRITE, native::kShareAll,
                                        truncate ? CREATE_ALWAYS : OPEN_ALWAYS);
  const std::error_code error = native::last_error();
  if (!opened.is_open()) throw InputError(file, "cannot be written: " + native::cause_of(error));
  return opened;
}

}  // namespace bonetrack
