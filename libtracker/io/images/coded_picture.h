#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "libtracker/scene/image.h"

namespace bonetrack {

/// kJpeg is every process of that standard, the lossless and 12-bit ones too, and JPEG-LS.
enum class PictureCodec : std::uint8_t { kBmp, kJpeg, kJpeg2000 };

/// The green or the luma of one picture of `file`, at its own depth. The video module decodes it.
Frame decode_picture(const std::filesystem::path& file, PictureCodec codec, std::string_view content);

/// A Windows bitmap.
Frame read_bmp(const std::filesystem::path& file);

}  // namespace bonetrack

// What the module exports. It is built with the program, so C++ types and exceptions may cross.
extern "C" {
void bonetrack_decode_picture(const std::filesystem::path& file, bonetrack::PictureCodec codec,
                              std::string_view content, bonetrack::Frame& frame);
}
