// GCC's library takes \\server\share\folder for three folders below a root, and keeps that spelling for as
// long as a path is only appended to or cut. What would rebuild a path from its parts is done here.
#include "libtracker/platform/paths.h"

#include "libtracker/platform/native.h"
#include "libtracker/platform/shared_file.h"
#include "libtracker/platform/windows/win32.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

bool is_on_network(const fs::path& path) {
  return path.native().find_first_not_of(L"\\/") == 2;
}

/// The drive, or the server and the share.
std::wstring disk_of(const fs::path& path) {
  if (!is_on_network(path)) return path.root_name().native();
  const std::wstring text = fs::path(path).make_preferred().native();
  const std::size_t share = text.find(L'\\', 2);
  return text.substr(0, share == std::wstring::npos ? share : text.find(L'\\', share + 1));
}

/// Empty if there is no such file or folder.
fs::path final_path(const fs::path& path) {
  const Descriptor opened = native::open_to_ask(path);
  if (!opened.is_open()) return {};
  const std::wstring text = native::text_from([&](wchar_t* buffer, DWORD size) {
    return GetFinalPathNameByHandleW(native::handle_of(opened), buffer, size, VOLUME_NAME_DOS);
  });
  constexpr std::wstring_view kNetwork = LR"(\\?\UNC\)";
  constexpr std::wstring_view kLocal = LR"(\\?\)";
  if (text.starts_with(kNetwork)) return LR"(\\)" + text.substr(kNetwork.size());
  // Some virtual disks do not tell.
  return text.starts_with(kLocal) ? fs::path(text.substr(kLocal.size())) : path;
}

}  // namespace

std::string utf8_from_path(const fs::path& path) {
  return (is_on_network(path) ? "/" : "") + path.generic_string();
}

bool is_present(const fs::path& path) {
  return GetFileAttributesW(path.c_str()) != INVALID_FILE_ATTRIBUTES;
}

bool is_folder(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

bool native::have_one_identity(const fs::path& a, const fs::path& b) {
  const std::optional<FileVersion> first = version_of(a);
  // WebDAV and Remote Desktop's drives give every file the index 0.
  return first && (*first)[1] != 0 && first == version_of(b);
}

fs::path absolute_path(const fs::path& path) {
  fs::path whole = native::text_from(
      [&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
  if (whole.empty()) throw fs::filesystem_error("cannot make absolute path", path, native::last_error());
  return whole;
}

fs::path normal_path(const fs::path& path) {
  return is_on_network(path) ? absolute_path(path) : path.lexically_normal();
}

fs::path real_path(const fs::path& path) {
  fs::path whole = absolute_path(path);
  const std::size_t disk_length = disk_of(whole).size();
  for (fs::path known = whole; known.native().size() >= disk_length; known = known.parent_path()) {
    if (const fs::path real = final_path(known); !real.empty())
      return known == whole ? real : real / whole.lexically_relative(known);
    if (!known.has_relative_path()) break;
  }
  return whole;
}

fs::path relative_path(const fs::path& path, const fs::path& base) {
  const std::wstring disk = disk_of(path);
  const std::wstring base_disk = disk_of(base);
  if (CompareStringOrdinal(disk.c_str(), -1, base_disk.c_str(), -1, TRUE) != CSTR_EQUAL) return {};
  const auto within_disk = [&](const fs::path& whole) {
    const std::wstring rest = whole.native().substr(disk.size());
    return fs::path(rest.empty() && is_on_network(whole) ? L"\\" : rest);
  };
  return within_disk(path).lexically_relative(within_disk(base));
}

std::vector<FolderEntry> entries_of(const fs::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW found{};
  const HANDLE search = FindFirstFileExW((folder / "*").c_str(), FindExInfoBasic, &found,
                                         FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
  for (bool has_one = search != INVALID_HANDLE_VALUE; has_one; has_one = FindNextFileW(search, &found) != 0) {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..")
      entries.push_back({folder / name, (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0});
  }
  error = native::last_error();
  if (search != INVALID_HANDLE_VALUE) FindClose(search);
  // The top folder of an empty disk has not even "." to find.
  if (error.value() == ERROR_NO_MORE_FILES || error.value() == ERROR_FILE_NOT_FOUND) error.clear();
  if (error) entries.clear();
  return entries;
}

}  // namespace bonetrack
