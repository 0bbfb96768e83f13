#pragma once

// Which files of a folder are one camera's images, and in what order, by their names alone.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/video.h"

namespace bonetrack {

/// From the worst to the best for tracking.
enum class ImageKind : std::uint8_t { kNone, kJpeg, kBmp, kPng, kTiff };

ImageKind image_kind_by_name(const std::filesystem::path& file);

struct ImageSeries {
  std::vector<std::filesystem::path> files{};  ///< In order of time.
  std::vector<std::int64_t> numbers{};         ///< One for each file, or none.
  std::vector<int> format_1_order{};           ///< As that of a Recording.
};

/// The longest series among `files`, which `visible_files` gave for `folder`. Throws InputError if there is
/// none, or two.
ImageSeries main_series(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files,
                        NameDash dash, const Job& job);

}  // namespace bonetrack
