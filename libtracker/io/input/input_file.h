#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "libtracker/base/error.h"

namespace bonetrack {

/// The system does not give the file: it, its folder or its disk is away. Its content may well be sound.
class UnavailableError : public InputError {
 public:
  using InputError::InputError;
};

/// The size of a file. Throws InputError, with the reason, unless it is an ordinary file with some content.
std::uintmax_t input_size(const std::filesystem::path& file);

/// The first `count` bytes of a file, or all of a shorter one.
std::string read_head(const std::filesystem::path& file, std::size_t count);

/// DICOM files often have no extension.
bool has_dicom_mark(const std::filesystem::path& file);

/// All of a file or a pipe, which is refused if it holds more than `limit` bytes.
std::string read_bytes(const std::filesystem::path& file, std::uintmax_t limit);

}  // namespace bonetrack
