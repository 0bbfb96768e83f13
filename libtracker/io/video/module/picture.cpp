#include <bit>
#include <cstring>
#include <mutex>

#include "libtracker/base/error.h"
#include "libtracker/io/images/coded_picture.h"
#include "libtracker/io/images/samples.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/video/module/decoder.h"

namespace bonetrack {
namespace {

AVCodecID id_of(PictureCodec codec) {
  if (codec == PictureCodec::kBmp) return AV_CODEC_ID_BMP;
  return codec == PictureCodec::kJpeg ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_JPEG2000;
}

/// FFmpeg moves samples up to fill 8 or 16 bits.
Frame at_depth(Frame frame, int depth) {
  const int shift = static_cast<int>(std::bit_width(static_cast<unsigned>(frame.white))) - depth;
  if (depth <= 0 || shift <= 0) return frame;
  Frame result = blank_frame(frame.width, frame.height, (1 << depth) - 1);
  std::size_t index = 0;
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) set_sample(result, index++, frame.at(x, y) >> shift);
  }
  return result;
}

}  // namespace
}  // namespace bonetrack

void bonetrack_decode_picture(const std::filesystem::path& file, bonetrack::PictureCodec codec,
                              std::string_view content, bonetrack::Frame& frame) {
  using namespace bonetrack;
  static std::once_flag quiet;
  std::call_once(quiet, av_log_set_level, AV_LOG_QUIET);
  const AVCodec* decoder = avcodec_find_decoder(id_of(codec));
  const std::unique_ptr<AVCodecContext, Release> context(avcodec_alloc_context3(decoder));
  const std::unique_ptr<AVPacket, Release> packet(av_packet_alloc());
  const std::unique_ptr<AVFrame, Release> picture(av_frame_alloc());
  if (!context || !packet || !picture || av_new_packet(packet.get(), static_cast<int>(content.size())) < 0)
    throw std::bad_alloc();
  std::memcpy(packet->data, content.data(), content.size());
  context->max_pixels = std::int64_t{kMaxImageSide} * kMaxImageSide;
  context->err_recognition = AV_EF_EXPLODE;
  if (avcodec_open2(context.get(), decoder, nullptr) < 0 ||
      avcodec_send_packet(context.get(), packet.get()) < 0 ||
      avcodec_receive_frame(context.get(), picture.get()) < 0) {
    throw InputError(file,
                     "an image cannot be decoded: it is cut short, or compressed in a way that is not read; "
                     "save it again without compression");
  }
  frame = at_depth(grey_frame(file, *picture), context->bits_per_raw_sample);
}
