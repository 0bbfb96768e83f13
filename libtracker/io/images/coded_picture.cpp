#include "libtracker/io/images/coded_picture.h"

#include <cstdlib>

#include "libtracker/base/error.h"
#include "libtracker/io/input/binary_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/platform/module.h"

namespace bonetrack {

Frame decode_picture(const std::filesystem::path& file, PictureCodec codec, std::string_view content) {
  Frame frame;
  reinterpret_cast<decltype(&bonetrack_decode_picture)>(module_function(
      "video", "bonetrack_decode_picture", file,
      "use TIFF or PNG images, or a build with BONETRACK_VIDEO=ON"))(file, codec, content, frame);
  return frame;
}

Frame read_bmp(const std::filesystem::path& file) {
  const std::string content = read_bytes(file, kMaxImageFileBytes);
  // The oldest header has 12 bytes and sides of 16 bits. A negative height puts the top row first.
  const bool oldest = little_endian<std::uint32_t>(content, 14) == 12;
  const std::int64_t width =
      oldest ? little_endian<std::uint16_t>(content, 18) : little_endian<std::int32_t>(content, 18);
  const std::int64_t height =
      oldest ? little_endian<std::uint16_t>(content, 20) : little_endian<std::int32_t>(content, 22);
  check_image_size(file, width, std::abs(height));
  // FFmpeg would leave black what run lengths that are cut short do not reach.
  if (little_endian<std::uint32_t>(content, 2) > content.size())
    throw InputError(file, "the BMP is cut short; copy it again");
  return decode_picture(file, PictureCodec::kBmp, content);
}

}  // namespace bonetrack
