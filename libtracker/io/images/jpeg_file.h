#pragma once

#include <filesystem>

#include "libtracker/io/images/samples.h"

namespace bonetrack {

/// The luminance of a JPEG image.
Frame read_jpeg(const std::filesystem::path& file, Pixels pixels = Pixels::kDecode);

}  // namespace bonetrack
