#include "libtracker/io/video/video_file.h"

#include "libtracker/io/input/input_file.h"
#include "libtracker/platform/module.h"

namespace bonetrack {

Recording open_video_file(const std::filesystem::path& file, const Job& job) {
  input_size(file);
  const auto open = reinterpret_cast<decltype(&bonetrack_open_video)>(module_function(
      "video", "bonetrack_open_video", file, "use a folder of images, or a build with BONETRACK_VIDEO=ON"));
  Recording recording;
  open(file, job, recording);
  return recording;
}

void write_mp4(const std::filesystem::path& file, double frame_rate, const PictureSource& next) {
  reinterpret_cast<decltype(&bonetrack_write_mp4)>(module_function(
      "video", "bonetrack_write_mp4", file, "use `bonetrack render`, or a build with BONETRACK_VIDEO=ON"))(
      file, frame_rate, next);
}

}  // namespace bonetrack
