#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "libtracker/base/job.h"
#include "libtracker/scene/video.h"

namespace bonetrack {

/// A video as its files hold it, before any correction.
struct Recording {
  std::shared_ptr<const Video> video{};
  Frame shape{};         ///< The size and depth of every frame, with no pixels.
  std::string format{};  ///< How it was understood, for the user.
};

/// Whether the name ends as that of a TIFF, PNG or JPEG file does.
bool is_image_name(const std::filesystem::path& file);

/// The numbered images of a folder. Hidden files, other kinds of file and images outside the series are left
/// out, the last with a warning.
Recording open_image_folder(const std::filesystem::path& folder, const Job& job);
/// One image, or the pages of a TIFF.
Recording open_image_file(const std::filesystem::path& file);

}  // namespace bonetrack
