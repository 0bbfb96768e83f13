#include "libtracker/platform/module.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/platform/native.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

namespace fs = std::filesystem;

void* module_function(const char* module, const char* function, const fs::path& wanted_for,
                      std::string_view remedy) {
  const std::string name = fmt::format("bonetrack_{}{}", module, BONETRACK_MODULE_SUFFIX);
  for (const fs::path& own : native::own_files()) {
    for (const char* folder : {BONETRACK_MODULES_FROM_PROGRAM, "."}) {
      const fs::path file = own.parent_path() / folder / name;
      if (!is_present(file)) continue;
      std::string failure;
      if (void* found = native::library_function(file, function, failure)) return found;
      throw InputError(wanted_for, fmt::format("its module cannot be loaded ({}); {}", failure, remedy));
    }
  }
  throw InputError(wanted_for,
                   fmt::format("this copy of Bonetrack has no {} module for it; {}", module, remedy));
}

}  // namespace bonetrack
