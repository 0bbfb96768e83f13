#include "libtracker/platform/module.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <vector>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The program, and the shared library that holds this code if there is one.
std::vector<fs::path> own_files() {
  std::error_code ignored;
  std::vector<fs::path> files{fs::read_symlink("/proc/self/exe", ignored)};
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(&own_files), &info) != 0) files.emplace_back(info.dli_fname);
  std::erase_if(files, [](const fs::path& file) { return !file.is_absolute(); });
  return files;
}

}  // namespace

void* module_function(const char* module, const char* function, const fs::path& wanted_for,
                      std::string_view remedy) {
  const std::string name = fmt::format("bonetrack_{}{}", module, BONETRACK_MODULE_SUFFIX);
  for (const fs::path& own : own_files()) {
    for (const char* folder : {BONETRACK_MODULES_FROM_PROGRAM, "."}) {
      const fs::path file = own.parent_path() / folder / name;
      if (!is_present(file)) continue;
      void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
      if (void* found = library != nullptr ? dlsym(library, function) : nullptr) return found;
      throw InputError(wanted_for, fmt::format("its module cannot be loaded ({}); {}", dlerror(), remedy));
    }
  }
  throw InputError(wanted_for,
                   fmt::format("this copy of Bonetrack has no {} module for it; {}", module, remedy));
}

}  // namespace bonetrack
