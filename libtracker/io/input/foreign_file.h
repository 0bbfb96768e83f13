#pragma once

// Files of neighbouring programs that are easily given in place of what those programs export.

#include <filesystem>
#include <optional>
#include <string_view>

namespace bonetrack {

/// Throws InputError for a kind of file that is not read, saying what it is and what to give instead. Any
/// other path passes, as does one that is missing.
void refuse_foreign_file(const std::filesystem::path& file);
/// The same for a file whose start has been read.
void refuse_foreign_file(const std::filesystem::path& file, std::string_view head);

/// `binary_kind` looks no further into a file.
constexpr std::size_t kSignatureBytes = 512;

/// What a binary file that is read elsewhere is, by its first bytes: "a TIFF image".
std::optional<std::string_view> binary_kind(std::string_view head);

}  // namespace bonetrack
