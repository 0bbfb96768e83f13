#include "libtracker/io/video/module/decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "libtracker/base/error.h"
#include "libtracker/io/images/samples.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/paths.h"

namespace bonetrack {
namespace {

constexpr const char* kDamaged = "it is not a whole AVI, MP4, MOV or Matroska video; copy it again";

/// Where a pixel format keeps its grey: the luma, or else the green.
struct GreyChannel {
  const AVPixFmtDescriptor* format = nullptr;
  int component = 0;
  bool palette = false;
  bool luma = false;
  int depth = 8;
};

GreyChannel grey_channel(const std::filesystem::path& file, int pixel_format) {
  const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(pixel_format));
  if (format == nullptr) throw InputError(file, kDamaged);
  if ((format->flags & (AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT)) != 0) {
    throw InputError(file, fmt::format("its pixel format, {}, is not read; export it as grey", format->name));
  }
  const bool rgb = (format->flags & AV_PIX_FMT_FLAG_RGB) != 0;
  const bool palette = (format->flags & AV_PIX_FMT_FLAG_PAL) != 0;
  const int component = rgb ? 1 : 0;
  return {format, component, palette, !rgb && format->nb_components >= 3, format->comp[component].depth};
}

/// The grey of each stored value. Television's range, 16 to 235, is stretched so that black is 0.
std::vector<int> grey_levels(const AVFrame& picture, const GreyChannel& channel) {
  std::vector<int> levels(std::size_t{1} << channel.depth);
  std::iota(levels.begin(), levels.end(), 0);
  const int white = levels.back();
  const bool full_range =
      picture.color_range == AVCOL_RANGE_JPEG || std::string_view(channel.format->name).starts_with("yuvj");
  for (int& level : levels) {
    if (channel.palette) {
      std::uint32_t colour = 0;
      std::memcpy(&colour, picture.data[1] + sizeof colour * level, sizeof colour);
      level = static_cast<int>(colour >> 8U & 0xFFU);
    } else if (channel.luma && !full_range) {
      const double fraction = (256.0 * level / (white + 1) - 16) / 219;
      level = static_cast<int>(std::lround(std::clamp(fraction, 0.0, 1.0) * white));
    }
  }
  return levels;
}

}  // namespace

Frame grey_frame(const std::filesystem::path& file, const AVFrame& picture) {
  const GreyChannel channel = grey_channel(file, picture.format);
  const std::vector<int> levels = grey_levels(picture, channel);
  const int white = static_cast<int>(levels.size()) - 1;
  Frame frame = blank_frame(picture.width, picture.height, white);
  std::array<const std::uint8_t*, 4> planes{picture.data[0], picture.data[1], picture.data[2],
                                            picture.data[3]};
  std::vector<std::uint16_t> row(frame.width);
  std::size_t index = 0;
  for (int y = 0; y < frame.height; ++y) {
    av_read_image_line(row.data(), planes.data(), picture.linesize, channel.format, 0, y, channel.component,
                       frame.width, 0);
    for (const std::uint16_t stored : row) set_sample(frame, index++, levels[stored]);
  }
  return frame;
}

Decoder::Decoder(std::filesystem::path file) : file_(std::move(file)) {
  if (!packet_ || !picture_) throw std::bad_alloc();
  input_size(file_);  // Says why a file is not to be had.
  open_container();
  const AVCodec* codec = nullptr;
  const int index = av_find_best_stream(container_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  check(index, "it holds no video in a codec that is read; export it uncompressed, or as images");
  stream_ = container_->streams[index];
  codec_.reset(avcodec_alloc_context3(codec));
  if (!codec_) throw std::bad_alloc();
  check(avcodec_parameters_to_context(codec_.get(), stream_->codecpar), kDamaged);
  codec_->max_pixels = std::int64_t{kMaxImageSide} * kMaxImageSide;
  // A picture that the decoder has patched up must not be tracked. Codecs that predict mark such a picture;
  // made strict, they would also refuse to start at a key whose neighbours refer to earlier frames.
  const bool predicts = (avcodec_descriptor_get(codec->id)->props & AV_CODEC_PROP_REORDER) != 0;
  codec_->err_recognition = AV_EF_CRCCHECK | (predicts ? 0 : AV_EF_EXPLODE);
  check(avcodec_open2(codec_.get(), codec, nullptr), kDamaged);
}

void Decoder::open_container() {
  // Only these containers, and only this file: a playlist could otherwise name any file or address.
  AVDictionary* options = nullptr;
  av_dict_set(&options, "format_whitelist", "avi,mov,matroska", 0);
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  AVFormatContext* container = nullptr;
  const int status =
      avformat_open_input(&container, ("file:" + utf8_from_path(file_)).c_str(), nullptr, &options);
  av_dict_free(&options);
  check(status, kDamaged);
  container_.reset(container);
  for (unsigned index = 0; index < container->nb_streams; ++index) {
    const AVCodecParameters& stream = *container->streams[index]->codecpar;
    // Some containers leave the size to the codec.
    if (stream.width != 0) check_image_size(file_, stream.width, stream.height);
  }
  check(avformat_find_stream_info(container, nullptr), kDamaged);
}

void Decoder::check(int status, const char* cause) const {
  if (status >= 0) return;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw InputError(file_, fmt::format("{} ({})", cause, reason.data()));
}

bool Decoder::next_packet() {
  do {
    av_packet_unref(packet_.get());
    if (av_read_frame(container_.get(), packet_.get()) < 0) return false;
  } while (packet_->stream_index != stream_->index);
  return true;
}

std::int64_t Decoder::packet_time() const {
  // AVI stores no times of display; FFmpeg guesses them.
  return is_format("avi") || packet_->pts == AV_NOPTS_VALUE ? packet_->dts : packet_->pts;
}

void Decoder::seek(std::int64_t time) {
  avcodec_flush_buffers(codec_.get());
  if (av_seek_frame(container_.get(), stream_->index, time, AVSEEK_FLAG_BACKWARD) < 0) *this = Decoder(file_);
}

bool Decoder::send(int tag) {
  packet_->pts = tag;
  return (packet_->flags & AV_PKT_FLAG_CORRUPT) == 0 && avcodec_send_packet(codec_.get(), packet_.get()) >= 0;
}

void Decoder::drain() {
  avcodec_send_packet(codec_.get(), nullptr);
}

std::optional<int> Decoder::receive() {
  const int status = avcodec_receive_frame(codec_.get(), picture_.get());
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return std::nullopt;
  const bool damaged =
      status < 0 || picture_->decode_error_flags != 0 || (picture_->flags & AV_FRAME_FLAG_CORRUPT) != 0;
  return damaged || picture_->pts < 0 || picture_->pts >= kMaxFrames ? -1 : static_cast<int>(picture_->pts);
}

Frame Decoder::shape() const {
  const AVCodecParameters& header = *stream_->codecpar;
  check_image_size(file_, header.width, header.height);
  return frame_shape(header.width, header.height, (1 << grey_channel(file_, header.format).depth) - 1);
}

}  // namespace bonetrack
