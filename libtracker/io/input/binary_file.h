#pragma once

// For the formats whose frames are read by their place in a large file.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

namespace bonetrack {

/// `count` bytes from `offset`. Throws InputError, before it takes memory, if the file ends earlier.
std::string read_range(const std::filesystem::path& file, std::uint64_t offset, std::uint64_t count);

/// The whole number at `offset`. Bytes past the end count as 0, as the fields do that an older header lacks.
template <typename Whole>
Whole little_endian(std::string_view bytes, std::size_t offset) {
  std::uint64_t value = 0;
  for (std::size_t byte = 0; byte < sizeof(Whole) && offset + byte < bytes.size(); ++byte)
    value |= std::uint64_t{static_cast<std::uint8_t>(bytes[offset + byte])} << (8 * byte);
  return static_cast<Whole>(static_cast<std::make_unsigned_t<Whole>>(value));
}

}  // namespace bonetrack
