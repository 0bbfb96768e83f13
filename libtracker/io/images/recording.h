#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/video.h"

namespace bonetrack {

/// Where the numbers of a recording's images come from, which says how far they compare with another's.
enum class Numbering : std::uint8_t {
  kOwnCount,     ///< Names or headers. Each camera may count from its own start.
  kTimeStamps,   ///< From 0 at the first image.
  kFromTrigger,  ///< The same number is the same moment in every camera.
};

/// A video as its files hold it, before any correction. Its frames are its images, with no gaps.
struct Recording {
  std::shared_ptr<const Video> video{};
  Frame shape{};         ///< The size and depth of every frame, with no pixels.
  std::string format{};  ///< How it was understood, for the user.
  /// One for each image, ascending; or none.
  std::vector<std::int64_t> numbers{};
  Numbering numbering = Numbering::kOwnCount;
  bool undistorted = false;  ///< Its names say that it was.
  VideoDecisions decisions{};
  /// The images in the order in which projects of format 1 counted them; empty if that is their order here.
  std::vector<int> format_1_order{};
};

/// Whether the name ends as that of a TIFF, PNG, JPEG or BMP file does.
bool is_image_name(const std::filesystem::path& file);

/// The numbered images of a folder. Hidden files, other kinds of file and images outside the series are left
/// out, the last with a warning.
Recording open_image_folder(const std::filesystem::path& folder, const Job& job,
                            NameDash dash = NameDash::kAuto);
/// One image, or the pages of a TIFF.
Recording open_image_file(const std::filesystem::path& file);

}  // namespace bonetrack
