#include "libtracker/platform/encoding.h"

#include "libtracker/platform/windows/win32.h"

namespace bonetrack {
namespace {

/// Empty if the bytes are not valid.
std::wstring to_utf16(std::string_view bytes, Encoding encoding) {
  if (encoding == Encoding::kUtf16Le || encoding == Encoding::kUtf16Be) {
    const std::size_t high = encoding == Encoding::kUtf16Le ? 1 : 0;
    std::wstring wide(bytes.size() % 2 == 0 ? bytes.size() / 2 : 0, L'\0');
    for (std::size_t at = 0; at < wide.size(); ++at)
      wide[at] = MAKEWORD(bytes[2 * at + 1 - high], bytes[2 * at + high]);
    return wide;
  }
  // Windows alone gives these a meaning in its code page 1252.
  if (encoding == Encoding::kWindows1252 &&
      bytes.find_first_of("\x81\x8D\x8F\x90\x9D") != std::string_view::npos)
    return {};
  const int size = static_cast<int>(bytes.size());
  std::wstring wide(size, L'\0');
  wide.resize(MultiByteToWideChar(encoding == Encoding::kUtf8 ? CP_UTF8 : 1252, MB_ERR_INVALID_CHARS,
                                  bytes.data(), static_cast<int>(bytes.size()), wide.data(), size));
  return wide;
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding) {
  const std::wstring wide = to_utf16(bytes, encoding);
  const auto convert = [&](char* target, int size) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(), static_cast<int>(wide.size()),
                               target, size, nullptr, nullptr);
  };
  std::string text(convert(nullptr, 0), '\0');
  convert(text.data(), static_cast<int>(text.size()));
  return text.empty() && !bytes.empty() ? std::nullopt : std::optional(std::move(text));
}

}  // namespace bonetrack
