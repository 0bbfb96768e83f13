#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bonetrack {

enum class Encoding : std::uint8_t { kUtf8, kUtf16Le, kUtf16Be, kWindows1252 };

/// Empty if the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding);

}  // namespace bonetrack
