#include "libtracker/platform/module.h"
#include "libtracker/platform/native.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/process.h"
#include "libtracker/platform/windows/win32.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Its address lies in the file that holds this code.
const wchar_t kLandmark = 0;

fs::path file_of(HMODULE module) {
  return native::text_from([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); });
}

}  // namespace

fs::path own_program() {
  return file_of(nullptr);
}

std::vector<fs::path> native::own_files() {
  HMODULE holder = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     &kLandmark, &holder);
  return {own_program(), file_of(holder)};
}

void* native::library_function(const fs::path& library, const char* function, std::string& failure) {
  // The libraries that it needs lie beside it.
  const HMODULE loaded =
      LoadLibraryExW(absolute_path(library).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  const FARPROC found = loaded != nullptr ? GetProcAddress(loaded, function) : nullptr;
  if (found == nullptr) failure = last_error().message();
  return reinterpret_cast<void*>(found);
}

bool has_opencl_library() {
  // It is not looked for in the current folder, which holds a user's data.
  return LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) != nullptr;
}

}  // namespace bonetrack
