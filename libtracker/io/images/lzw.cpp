#include "libtracker/io/images/lzw.h"

#include <array>
#include <cstring>
#include <numeric>

namespace bonetrack {
namespace {

constexpr std::uint32_t kClear = 256;
constexpr std::uint32_t kFirstFree = 258;
constexpr std::uint32_t kCodes = 4096;
/// Strings are copied in whole chunks, so the output needs room for the longest and one chunk more.
constexpr std::size_t kChunk = 16;
constexpr std::size_t kSlack = kCodes + 2 * kChunk;

struct String {
  std::uint32_t first = 0;
  std::uint32_t length = 0;
};

std::uint32_t code_at(const std::uint8_t* bytes, std::size_t bit, unsigned width) {
  const std::uint8_t* at = bytes + bit / 8;
  const std::uint32_t word =
      std::uint32_t{at[0]} << 24U | std::uint32_t{at[1]} << 16U | std::uint32_t{at[2]} << 8U | at[3];
  return word << bit % 8 >> (32 - width);
}

}  // namespace

std::span<std::uint8_t> LzwDecoder::input(std::size_t bytes) {
  input_bytes_ = bytes;
  input_.resize(bytes + sizeof(std::uint32_t));
  return {input_.data(), bytes};
}

std::span<const std::uint8_t> LzwDecoder::decode(std::size_t bytes) {
  const std::uint8_t* in = input_.data();
  if (input_bytes_ < 2 || code_at(in, 0, 9) != kClear) return {};
  output_.resize(kClear + bytes + kSlack);
  std::uint8_t* out = output_.data();
  std::iota(out, out + kClear, 0);
  std::array<String, kCodes + 1> table;
  for (std::uint32_t code = 0; code < kClear; ++code) table[code] = {code, 1};

  const std::size_t bits = 8 * input_bytes_;
  const std::size_t end = kClear + bytes;
  std::uint32_t next = kFirstFree;
  std::uint32_t written = kClear;
  unsigned width = 9;
  for (std::size_t bit = 0; written < end;) {
    if (bit + width > bits) return {};
    const std::uint32_t code = code_at(in, bit, width);
    bit += width;
    if (code == kClear) {
      next = kFirstFree;
      width = 9;
      continue;
    }
    if (code >= next || code == kClear + 1) return {};
    const auto [first, length] = table[code];
    for (std::size_t copied = 0; copied < length; copied += kChunk) {
      std::array<std::uint8_t, kChunk> chunk;
      std::memcpy(chunk.data(), out + first + copied, kChunk);
      std::memcpy(out + written + copied, chunk.data(), kChunk);
    }
    // The newest string ends with the byte that has only now been written.
    if (code + 1 == next) out[written + length - 1] = out[first + length - 1];
    // This one and the first byte of the next will lie side by side.
    table[next] = {written, length + 1};
    written += length;
    next += next < kCodes ? 1 : 0;
    width += next == 1U << width && width < 12 ? 1 : 0;
  }
  return {out + kClear, bytes};
}

}  // namespace bonetrack
