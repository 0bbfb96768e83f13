#include "libtracker/platform/encoding.h"

#include <iconv.h>

#include <array>
#include <cerrno>

namespace bonetrack {

std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding) {
  constexpr std::array kNames{"UTF-8", "UTF-16LE", "UTF-16BE", "CP1252"};
  iconv_t converter = iconv_open("UTF-8", kNames.at(static_cast<std::size_t>(encoding)));
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text;
  std::array<char, 4096> chunk{};
  char* input = const_cast<char*>(bytes.data());  // iconv only reads it.
  std::size_t input_left = bytes.size();
  bool valid = true;
  while (valid && input_left > 0) {
    char* output = chunk.data();
    std::size_t output_left = chunk.size();
    valid = iconv(converter, &input, &input_left, &output, &output_left) == 0 || errno == E2BIG;
    text.append(chunk.data(), output);
  }
  iconv_close(converter);
  return valid ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace bonetrack
