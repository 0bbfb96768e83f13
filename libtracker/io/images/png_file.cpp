#include "libtracker/io/images/png_file.h"

#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <stdexcept>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

/// libpng reports a fault by a long jump, so everything with a destructor lives here, outside its way.
class PngDecoder {
 public:
  explicit PngDecoder(const std::filesystem::path& file)
      : file_(file),
        content_(read_bytes(file, kMaxImageFileBytes)),
        rest_(content_),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Frame read(Pixels pixels) {
    if (setjmp(png_jmpbuf(png_)) != 0)
      throw InputError(file_, "the PNG is damaged; copy it again (" + error_ + ")");
    png_set_read_fn(png_, this, on_read);
    png_read_info(png_, info_);
    check_image_size(file_, png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    frame_ = frame_shape(static_cast<int>(png_get_image_width(png_, info_)),
                         static_cast<int>(png_get_image_height(png_, info_)),
                         png_get_bit_depth(png_, info_) == 16 ? 65535 : 255);
    if (pixels == Pixels::kDecode) decode();
    return std::move(frame_);
  }

 private:
  void decode() {
    png_set_expand(png_);
    png_set_strip_alpha(png_);
    if (std::endian::native == std::endian::little) png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    frame_.bytes.resize(row_bytes * frame_.height);
    for (int pass = 0; pass < passes; ++pass) {
      for (int row = 0; row < frame_.height; ++row)
        png_read_row(png_, &frame_.bytes[row * row_bytes], nullptr);
    }
    png_read_end(png_, nullptr);
    if (png_get_channels(png_, info_) == 1) return;
    const std::size_t size = frame_.bytes_per_sample;
    const std::size_t count = frame_.bytes.size() / size / 3;
    for (std::size_t index = 0; index < count; ++index) {
      std::copy_n(&frame_.bytes[(3 * index + 1) * size], size, &frame_.bytes[index * size]);
    }
    frame_.bytes.resize(count * size);
    frame_.bytes.shrink_to_fit();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep target, std::size_t count) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "it is cut short");
    std::copy_n(rest.begin(), count, target);
    rest.remove_prefix(count);
  }

  std::filesystem::path file_;
  std::string content_;
  std::string_view rest_;
  std::string error_;
  Frame frame_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Frame read_png(const std::filesystem::path& file, Pixels pixels) {
  return PngDecoder(file).read(pixels);
}

std::string encode_png(int width, int height, int channels, std::span<const std::uint8_t> bytes) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = height;
  image.format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string content(size, '\0');
  if (png_image_write_to_memory(&image, content.data(), &size, 0, bytes.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode a PNG: ") + image.message);
  }
  content.resize(size);
  return content;
}

}  // namespace bonetrack
