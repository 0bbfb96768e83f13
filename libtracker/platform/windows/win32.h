// What the sources of this folder share.
#pragma once

#include <winsock2.h>
// After winsock2.h, which it would otherwise replace with an older one.
#include <windows.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "libtracker/platform/descriptor.h"

namespace bonetrack::native {

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

inline std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

inline bool is_held_elsewhere(const std::error_code& error) {
  return error.value() == ERROR_SHARING_VIOLATION || error.value() == ERROR_LOCK_VIOLATION ||
         error.value() == ERROR_USER_MAPPED_FILE;
}

/// Virus scanners, indexers and our own readers hold a file for a moment, and Windows then lets nobody
/// replace it.
template <class Attempt>
std::error_code with_patience(const Attempt& attempt) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  for (;; Sleep(20)) {
    const std::error_code error = attempt();
    if (!is_held_elsewhere(error) || std::chrono::steady_clock::now() > deadline) return error;
  }
}

/// Windows gives null for some kinds of handle that could not be had, and -1 for others.
inline Descriptor own(HANDLE handle) {
  return Descriptor(handle == nullptr ? -1 : reinterpret_cast<std::intptr_t>(handle));
}

inline HANDLE handle_of(Descriptor::Native descriptor) {
  return reinterpret_cast<HANDLE>(descriptor);  // NOLINT(performance-no-int-to-ptr)
}

inline HANDLE handle_of(const Descriptor& owner) {
  return handle_of(owner.descriptor());
}

/// `sharing` is what others may do with the file meanwhile.
inline Descriptor open_file(const std::filesystem::path& file, DWORD access, DWORD sharing, DWORD making,
                            DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  return own(CreateFileW(file.c_str(), access, sharing, nullptr, making, flags, nullptr));
}

/// To ask about a file or a folder, which keeps nobody from it.
inline Descriptor open_to_ask(const std::filesystem::path& path) {
  return open_file(path, FILE_READ_ATTRIBUTES, kShareAll, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

/// The text of a function that takes a buffer and its size, and returns the length; empty if it fails.
template <class Fill>
std::wstring text_from(const Fill& fill) {
  constexpr DWORD kLongestPath = 32768;
  std::wstring text(kLongestPath, L'\0');
  const DWORD length = fill(text.data(), kLongestPath);
  return text.substr(0, length < kLongestPath ? length : 0);
}

struct Started {
  Descriptor process;
  DWORD id = 0;
};

struct Streams {
  HANDLE input = nullptr;
  HANDLE output = nullptr;
  HANDLE errors = nullptr;
};

/// Runs `words` with no shell. It inherits these streams and no other handle. Throws InputError.
Started start_process(const std::vector<std::string>& words, const Streams& streams);

/// False if that process has no StopSignals alive to hear it.
bool request_stop_of(DWORD process_id);

}  // namespace bonetrack::native
