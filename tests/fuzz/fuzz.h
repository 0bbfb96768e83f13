#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "libtracker/base/error.h"
#include "libtracker/io/input/text.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace bonetrack::test {

/// The result of a reader, or nothing if it refuses its input. Any other exception is a finding.
template <typename Read>
auto accepted(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline std::optional<Text> text_of(const std::uint8_t* data, std::size_t size) {
  return accepted([&] { return decode_text("absent/input", std::string(data, data + size)); });
}

/// The input as a file in the working folder, for the readers that take a path.
inline std::filesystem::path file_of(const std::uint8_t* data, std::size_t size,
                                     const std::string& extension) {
  std::filesystem::path file = "input-" + std::to_string(getpid()) + extension;
  std::filesystem::remove(file);
  std::ofstream(file, std::ios::binary) << std::string(data, data + size);
  return file;
}

}  // namespace bonetrack::test
