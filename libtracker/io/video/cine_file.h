#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/io/images/recording.h"

namespace bonetrack {

/// A Phantom recording: grey or interpolated colour, plain or packed in 10 or 12 bits. FFmpeg reads neither
/// the packed forms nor the images' numbers and times, so the format is read here.
Recording open_cine(const std::filesystem::path& file, const Job& job);

}  // namespace bonetrack
