#include "libtracker/io/video/video_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "libtracker/base/error.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/video/cine_file.h"
#include "libtracker/platform/module.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {

Recording open_video_file(const std::filesystem::path& file, const Job& job) {
  constexpr auto kExtensions =
      std::to_array<std::string_view>({".avi", ".mp4", ".m4v", ".mov", ".mkv", ".webm"});
  const std::string head = read_head(file, kSignatureBytes);
  const std::optional<std::string_view> kind = binary_kind(head);
  const bool named = std::ranges::find(kExtensions, extension_of(file)) != kExtensions.end();
  if (kind ? head.starts_with("CI") : extension_of(file) == ".cine") return open_cine(file, job);
  // The oldest QuickTime files have no signature.
  const bool quicktime = head.find("moov") == 4 || head.find("mdat") == 4 || head.find("wide") == 4;
  if (kind ? !kind->ends_with("video") : !named && !quicktime) {
    throw InputError(file,
                     fmt::format("this is {}; give a folder of images, a multi-page TIFF, an X-ray DICOM "
                                 "file, or an AVI, MP4, MOV, Matroska or .cine video",
                                 kind.value_or("no kind of video that is read")));
  }
  const auto open = reinterpret_cast<decltype(&bonetrack_open_video)>(module_function(
      "video", "bonetrack_open_video", file, "use a folder of images, or a build with BONETRACK_VIDEO=ON"));
  Recording recording;
  open(file, recording);
  return recording;
}

void write_mp4(const std::filesystem::path& file, double frame_rate, const PictureSource& next) {
  reinterpret_cast<decltype(&bonetrack_write_mp4)>(module_function(
      "video", "bonetrack_write_mp4", file, "use `bonetrack render`, or a build with BONETRACK_VIDEO=ON"))(
      file, frame_rate, next);
}

}  // namespace bonetrack
