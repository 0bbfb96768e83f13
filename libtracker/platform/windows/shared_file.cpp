#include "libtracker/platform/shared_file.h"

#include "libtracker/platform/windows/win32.h"

namespace bonetrack {

std::optional<FileVersion> version_of(const std::filesystem::path& file) {
  const Descriptor opened = native::open_to_ask(file);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!opened.is_open() || !GetFileInformationByHandle(native::handle_of(opened), &facts))
    return std::nullopt;
  const auto whole = [](DWORD high, DWORD low) {
    return static_cast<std::int64_t>(std::uint64_t{high} << 32U | low);
  };
  // The time of the last change is left out, since a scanner or a backup that marks the file moves it too.
  return FileVersion{facts.dwVolumeSerialNumber, whole(facts.nFileIndexHigh, facts.nFileIndexLow),
                     whole(facts.nFileSizeHigh, facts.nFileSizeLow), 0,
                     whole(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime)};
}

UpdateLock::UpdateLock(const std::filesystem::path& file) : path_(lock_file_of(file)) {
  constexpr int kPauseMs = 5;
  // Access is denied in a folder that cannot be written, but also while the last holder's file is being
  // deleted.
  for (int denials_left = 100; denials_left > 0; Sleep(kPauseMs)) {
    held_ = native::open_file(path_, GENERIC_READ | GENERIC_WRITE, 0, OPEN_ALWAYS,
                              FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE);
    if (held_.is_open()) return;
    const DWORD error = GetLastError();
    if (error == ERROR_SHARING_VIOLATION) continue;
    if (error != ERROR_ACCESS_DENIED) return;  // Writing the file itself will name the cause.
    --denials_left;
  }
}

UpdateLock::~UpdateLock() = default;

}  // namespace bonetrack
