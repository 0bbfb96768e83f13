#include <algorithm>
#include <array>
#include <cmath>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/video/video_file.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

namespace bonetrack {
namespace {

/// FFmpeg's objects for one file. They are a struct of their own so that a failed start frees them too.
struct Output {
  AVFormatContext* container = nullptr;
  AVCodecContext* codec = nullptr;
  AVFrame* frame = av_frame_alloc();
  AVPacket* packet = av_packet_alloc();

  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() {
    av_packet_free(&packet);
    av_frame_free(&frame);
    avcodec_free_context(&codec);
    if (container != nullptr) avio_closep(&container->pb);
    avformat_free_context(container);
  }
};

/// BT.601, with one colour for each 2 x 2 pixels, which every player takes. An odd edge is repeated.
void fill(AVFrame& frame, const Image& picture) {
  const auto byte = [](float value) { return static_cast<std::uint8_t>(std::lround(value)); };
  for (int y = 0; y < frame.height; y += 2) {
    for (int x = 0; x < frame.width; x += 2) {
      float blue = 0;
      float red = 0;
      for (int corner = 0; corner < 4; ++corner) {
        const int column = x + corner % 2;
        const int row = y + corner / 2;
        const auto colour = [&](int channel) {
          return std::clamp(
              picture.at(std::min(column, picture.width - 1), std::min(row, picture.height - 1), channel),
              0.0F, 1.0F);
        };
        const float luma = 0.299F * colour(0) + 0.587F * colour(1) + 0.114F * colour(2);
        frame.data[0][row * frame.linesize[0] + column] = byte(16 + 219 * luma);
        blue += (colour(2) - luma) / (4 * 1.772F);
        red += (colour(0) - luma) / (4 * 1.402F);
      }
      frame.data[1][y / 2 * frame.linesize[1] + x / 2] = byte(128 + 224 * blue);
      frame.data[2][y / 2 * frame.linesize[2] + x / 2] = byte(128 + 224 * red);
    }
  }
}

class Encoder {
 public:
  Encoder(std::filesystem::path file, double frame_rate, const Image& first) : file_(std::move(file)) {
    av_log_set_level(AV_LOG_QUIET);
    check(avformat_alloc_output_context2(&out_.container, nullptr, "mp4", nullptr));
    const AVCodec* codec = avcodec_find_encoder_by_name("libx264");
    if (codec == nullptr) codec = avcodec_find_encoder(AV_CODEC_ID_MPEG4);
    if (codec == nullptr) check(AVERROR_ENCODER_NOT_FOUND);
    out_.codec = avcodec_alloc_context3(codec);
    stream_ = avformat_new_stream(out_.container, nullptr);
    if (!out_.codec || !stream_ || !out_.frame || !out_.packet) throw std::bad_alloc();

    AVCodecContext& settings = *out_.codec;
    out_.frame->width = settings.width = first.width + first.width % 2;
    out_.frame->height = settings.height = first.height + first.height % 2;
    out_.frame->format = settings.pix_fmt = AV_PIX_FMT_YUV420P;
    settings.colorspace = AVCOL_SPC_SMPTE170M;
    settings.framerate = av_d2q(frame_rate, 65535);
    stream_->time_base = settings.time_base = av_inv_q(settings.framerate);
    settings.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    settings.thread_count = 0;
    if (codec->id == AV_CODEC_ID_MPEG4)
      settings.qmax = 4;  // Its default bit rate would wipe out the outlines.
    check(avcodec_open2(out_.codec, codec, nullptr));
    check(avcodec_parameters_from_context(stream_->codecpar, out_.codec));
    check(av_frame_get_buffer(out_.frame, 0));
    // The prefix keeps a colon in the name from being read as a protocol.
    check(avio_open(&out_.container->pb, ("file:" + utf8_from_path(file_)).c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(out_.container, nullptr));
  }

  void add(const Image& picture) {
    check(av_frame_make_writable(out_.frame));
    fill(*out_.frame, picture);
    out_.frame->pts = count_++;
    send(out_.frame);
  }

  void finish() {
    send(nullptr);
    check(av_write_trailer(out_.container));
    check(avio_closep(&out_.container->pb));
  }

 private:
  void check(int status) const {
    if (status >= 0) return;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    throw InputError(file_, cause.data());
  }

  void send(const AVFrame* frame) {
    check(avcodec_send_frame(out_.codec, frame));
    while (true) {
      const int status = avcodec_receive_packet(out_.codec, out_.packet);
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      out_.packet->duration = 1;
      av_packet_rescale_ts(out_.packet, out_.codec->time_base, stream_->time_base);
      check(av_interleaved_write_frame(out_.container, out_.packet));
    }
  }

  std::filesystem::path file_;
  Output out_;
  AVStream* stream_ = nullptr;
  int count_ = 0;
};

}  // namespace
}  // namespace bonetrack

void bonetrack_write_mp4(const std::filesystem::path& file, double frame_rate,
                         const bonetrack::PictureSource& next) {
  std::optional<bonetrack::Image> picture = next();
  if (!picture) throw bonetrack::InputError(file, "there is no frame to put in it");
  bonetrack::Encoder encoder(file, frame_rate, *picture);
  for (; picture; picture = next()) encoder.add(*picture);
  encoder.finish();
}
