#include "libtracker/io/images/jpeg_file.h"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "libtracker/base/error.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"

namespace bonetrack {
namespace {

/// libjpeg reports a fault by a long jump, so everything with a destructor lives here, outside its way.
class JpegDecoder {
 public:
  explicit JpegDecoder(const std::filesystem::path& file)
      : file_(file), content_(read_bytes(file, kMaxImageFileBytes)) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  Frame read(Pixels pixels) {
    if (setjmp(failure_) != 0) {
      const int code = errors_.msg_code;
      if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_CONVERSION_NOTIMPL)
        throw InputError(file_, "12-bit, lossless and CMYK JPEG images are not read; save it as TIFF or PNG");
      throw InputError(file_, std::string("the JPEG is damaged; copy it again (") + message_.data() + ")");
    }
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(content_.data()), content_.size());
    jpeg_read_header(&jpeg_, TRUE);
    check_image_size(file_, jpeg_.image_width, jpeg_.image_height);
    frame_ = frame_shape(static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height), 255);
    if (pixels == Pixels::kSkip) return frame_;
    frame_ = blank_frame(frame_.width, frame_.height, frame_.white);
    jpeg_.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      JSAMPROW row = &frame_.bytes[std::size_t{jpeg_.output_scanline} * frame_.width];
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    return std::move(frame_);
  }

 private:
  static void on_error(j_common_ptr jpeg) {
    auto& decoder = *static_cast<JpegDecoder*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, decoder.message_.data());
    std::longjmp(decoder.failure_, 1);
  }

  /// For lost data libjpeg only warns, and fills the rest with grey, which must not be tracked.
  static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) on_error(jpeg);
  }

  std::filesystem::path file_;
  std::string content_;
  Frame frame_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf failure_{};
  std::array<char, JMSG_LENGTH_MAX> message_{};
};

}  // namespace

Frame read_jpeg(const std::filesystem::path& file, Pixels pixels) {
  return JpegDecoder(file).read(pixels);
}

}  // namespace bonetrack
