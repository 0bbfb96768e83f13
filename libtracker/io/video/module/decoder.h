#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "libtracker/scene/image.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

namespace bonetrack {

/// A decoded picture of `file`, in grey at its own depth.
Frame grey_frame(const std::filesystem::path& file, const AVFrame& picture);

/// Frees what FFmpeg allocated.
struct Release {
  void operator()(AVFormatContext* container) const { avformat_close_input(&container); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
};

/// The video stream of an open file, with its decoder. For one thread at a time.
class Decoder {
 public:
  explicit Decoder(std::filesystem::path file);

  [[nodiscard]] AVFormatContext& container() const { return *container_; }
  [[nodiscard]] AVStream& stream() const { return *stream_; }
  [[nodiscard]] const AVPacket& packet() const { return *packet_; }
  [[nodiscard]] bool is_format(std::string_view name) const { return container_->iformat->name == name; }

  /// Reads the stream's next packet; false at the end.
  bool next_packet();
  /// The time that names the packet, and stays the same after a seek.
  [[nodiscard]] std::int64_t packet_time() const;
  /// Goes to a key frame at or before a packet's time, and forgets what was being decoded.
  void seek(std::int64_t time);

  /// Decodes the packet; its picture will carry `tag`. False if it is damaged.
  bool send(int tag);
  /// Asks for the pictures that are still held back.
  void drain();
  /// The tag of the next finished picture; empty if another packet is needed first, and -1 for a damaged one.
  std::optional<int> receive();
  /// The picture last received, in grey at its own depth.
  [[nodiscard]] Frame picture() const { return grey_frame(file_, *picture_); }
  /// The size and depth of the pictures, by the header.
  [[nodiscard]] Frame shape() const;

 private:
  void check(int status, const char* cause) const;
  void open_container();

  std::filesystem::path file_;
  std::unique_ptr<AVFormatContext, Release> container_;
  std::unique_ptr<AVCodecContext, Release> codec_;
  std::unique_ptr<AVPacket, Release> packet_{av_packet_alloc()};
  std::unique_ptr<AVFrame, Release> picture_{av_frame_alloc()};
  AVStream* stream_ = nullptr;
};

}  // namespace bonetrack
