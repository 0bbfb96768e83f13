#pragma once

#include <filesystem>

#include "libtracker/scene/image.h"

namespace bonetrack {

/// Writes 1 or 3 channels of values in 0..1 as an 8-bit .png or a 16-bit .tif, by the extension.
void write_image(const std::filesystem::path& file, const Image& image);

/// Writes a frame as a TIFF of 8 or 16 bits, stretching any other depth to fill them.
void write_frame(const std::filesystem::path& file, const Frame& frame);

}  // namespace bonetrack
