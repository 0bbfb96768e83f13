#include <dlfcn.h>

#include "libtracker/platform/module.h"
#include "libtracker/platform/native.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Its address lies in the file that holds this code, whatever other copies are loaded.
void landmark() {}

}  // namespace

std::vector<fs::path> native::own_files() {
  std::error_code ignored;
  std::vector<fs::path> files{fs::read_symlink("/proc/self/exe", ignored)};
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(&landmark), &info) != 0) files.emplace_back(info.dli_fname);
  std::erase_if(files, [](const fs::path& file) { return !file.is_absolute(); });
  return files;
}

void* native::library_function(const fs::path& library, const char* function, std::string& failure) {
  void* loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* found = loaded != nullptr ? dlsym(loaded, function) : nullptr;
  if (found == nullptr) failure = dlerror();
  return found;
}

bool has_opencl_library() {
  return true;
}

}  // namespace bonetrack
