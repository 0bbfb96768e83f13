#include "libtracker/autoscoper/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace bonetrack {
namespace {

/// What follows each opcode: i is an int32, d a float64, and p a path.
constexpr std::array<std::string_view, 18> kFields{
    "",  "p",        "iiiiiiip",    "iiiiiiip", "ip", "i", "ii", "iidddddd", "idddddd",
    "d", "iidddddd", "iiiiddiiiii", "",         "",   "",  "",   "",         "ii"};

/// Of a request with no path, or up to its path.
std::size_t fixed_length(std::string_view fields) {
  return 1 + 4 * std::ranges::count(fields, 'i') + 8 * std::ranges::count(fields, 'd');
}

template <typename Bits>
Bits take_little_endian(std::string_view& bytes) {
  Bits bits = 0;
  for (std::size_t index = 0; index < sizeof bits; ++index)
    bits |= Bits{static_cast<unsigned char>(bytes[index])} << (8 * index);
  bytes.remove_prefix(sizeof bits);
  return bits;
}

/// `bytes` is one whole request.
Request decode(std::string_view bytes) {
  const auto opcode = static_cast<unsigned char>(bytes.front());
  bytes.remove_prefix(1);
  Request request{.operation = static_cast<Operation>(opcode)};
  for (const char field : kFields[opcode]) {
    if (field == 'i') {
      request.integers.push_back(std::bit_cast<std::int32_t>(take_little_endian<std::uint32_t>(bytes)));
    } else if (field == 'd') {
      request.numbers.push_back(std::bit_cast<double>(take_little_endian<std::uint64_t>(bytes)));
      const bool sane = std::abs(request.numbers.back()) < 1e12;
      if (!sane)
        request.fault = fmt::format("request {} holds a number that is not finite or is too large", opcode);
    } else {
      // A client in C may send the 0 that ends its string.
      request.path = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
      const bool control =
          std::ranges::any_of(request.path, [](unsigned char letter) { return letter < ' '; });
      if (request.path.empty() || control)
        request.fault = fmt::format("request {} does not end in a path", opcode);
    }
  }
  return request;
}

}  // namespace

void RequestDecoder::append(std::string_view bytes) {
  if (fault_.empty()) bytes_ += bytes;
}

std::optional<Request> RequestDecoder::next(bool quiet) {
  if (!bytes_.empty()) {
    const auto opcode = static_cast<unsigned char>(bytes_.front());
    const std::string_view fields = opcode < kFields.size() ? kFields[opcode] : "";
    const std::size_t length =
        fields.ends_with('p') ? std::max(bytes_.size(), fixed_length(fields)) : fixed_length(fields);
    if (opcode >= kFields.size()) {
      fault_ = fmt::format("{} is not an operation; they are 0 to {}", opcode, kFields.size() - 1);
    } else if (length > fixed_length(fields) + kMaxRequestPathBytes) {
      fault_ = fmt::format("the path of request {} is longer than the limit of {} bytes", opcode,
                           kMaxRequestPathBytes);
    } else if (bytes_.size() >= length && (quiet || !fields.ends_with('p'))) {
      Request request = decode(std::string_view(bytes_).substr(0, length));
      bytes_.erase(0, length);
      return request;
    } else if (quiet) {
      fault_ =
          fmt::format("request {} has {} of its {} bytes; in Python, write each number of a pose as a float",
                      opcode, bytes_.size(), length);
    }
  }
  if (fault_.empty()) return std::nullopt;
  bytes_.clear();
  return quiet ? std::optional(Request{.fault = std::exchange(fault_, {})}) : std::nullopt;
}

std::optional<std::chrono::milliseconds> RequestDecoder::patience() const {
  constexpr std::chrono::milliseconds kAfterPath{100};
  constexpr std::chrono::milliseconds kForMissingBytes{500};
  if (!fault_.empty()) return kAfterPath;
  if (bytes_.empty()) return std::nullopt;
  const auto opcode = static_cast<unsigned char>(bytes_.front());
  return opcode < kFields.size() && bytes_.size() <= fixed_length(kFields[opcode]) ? kForMissingBytes
                                                                                   : kAfterPath;
}

}  // namespace bonetrack
