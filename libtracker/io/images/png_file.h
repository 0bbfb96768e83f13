#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "libtracker/io/images/samples.h"

namespace bonetrack {

/// The samples as stored, with no gamma applied. Of a colour image, the green is taken.
Frame read_png(const std::filesystem::path& file, Pixels pixels = Pixels::kDecode);

/// The content of an 8-bit PNG file with 1 or 3 channels.
std::string encode_png(int width, int height, int channels, std::span<const std::uint8_t> bytes);

}  // namespace bonetrack
