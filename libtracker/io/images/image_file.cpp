#include "libtracker/io/images/image_file.h"

#include <algorithm>
#include <cmath>

#include "libtracker/base/error.h"
#include "libtracker/io/images/png_file.h"
#include "libtracker/io/images/tiff_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {
namespace {

void write_page(const std::filesystem::path& file, const TiffPage& page) {
  write_file_with(file, [&](const std::filesystem::path& temporary) { write_tiff(temporary, {&page, 1}); });
}

}  // namespace

void write_image(const std::filesystem::path& file, const Image& image) {
  const std::string extension = extension_of(file);
  const bool png = extension == ".png";
  if (!png && extension != ".tif" && extension != ".tiff")
    throw InputError(file, "name the image .png or .tif");
  Frame samples = blank_frame(image.width * image.channels, image.height, png ? 255 : 65535);
  for (std::size_t index = 0; index < image.values.size(); ++index) {
    const double value = image.values[index];
    set_sample(samples, index,
               value > 0 ? static_cast<int>(std::lround(std::min(value, 1.0) * samples.white)) : 0);
  }
  if (png) {
    write_file(file, encode_png(image.width, image.height, image.channels, samples.bytes));
  } else {
    write_page(file, {image.width, image.height, image.channels, 2, samples.bytes});
  }
}

void write_frame(const std::filesystem::path& file, const Frame& frame) {
  const int white = frame.bytes_per_sample == 1 ? 255 : 65535;
  if (frame.white == white) {
    write_page(file, {frame.width, frame.height, 1, frame.bytes_per_sample, frame.bytes});
    return;
  }
  Frame stretched = blank_frame(frame.width, frame.height, white);
  std::size_t index = 0;
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      const double value = std::min(1.0, 1.0 * frame.at(x, y) / frame.white);
      set_sample(stretched, index++, static_cast<int>(std::lround(value * white)));
    }
  }
  write_page(file, {frame.width, frame.height, 1, frame.bytes_per_sample, stretched.bytes});
}

}  // namespace bonetrack
