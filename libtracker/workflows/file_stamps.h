#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace bonetrack {

// How much of a file is read. Noise makes any part of an image its own, but a label map may differ in one
// voxel.
inline constexpr std::uintmax_t kImageBytes = 128 << 10;
inline constexpr std::uintmax_t kVolumeBytes = 64 << 20;

std::string checksum(std::string_view bytes);

/// A short text that changes with the content of a file or a folder of images. Throws std::runtime_error if
/// that cannot be read.
std::string stamp_of_path(const std::filesystem::path& path, std::uintmax_t most_bytes);

}  // namespace bonetrack
