#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "libtracker/base/job.h"
#include "libtracker/io/images/recording.h"

namespace bonetrack {

/// AVI, MP4, MOV, Matroska or Phantom .cine.
Recording open_video_file(const std::filesystem::path& file, const Job& job);

/// Gives the next colour picture of a video, all of one size, or none at the end.
using PictureSource = std::function<std::optional<Image>()>;

/// Writes an MP4 file in place; see `write_file_with`.
void write_mp4(const std::filesystem::path& file, double frame_rate, const PictureSource& next);

}  // namespace bonetrack

// What the module exports. It is built with the program, so C++ types and exceptions may cross.
extern "C" {
void bonetrack_open_video(const std::filesystem::path& file, bonetrack::Recording& recording);
void bonetrack_write_mp4(const std::filesystem::path& file, double frame_rate,
                         const bonetrack::PictureSource& next);
}
