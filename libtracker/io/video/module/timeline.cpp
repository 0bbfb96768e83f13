#include "libtracker/io/video/module/timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/images/time_stamps.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/video/module/decoder.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_cut_short(const fs::path& file) {
  throw InputError(file,
                   "it holds fewer frames or pixels than its header says; copy or export the video again");
}

std::vector<Timeline::Packet> listed_packets(const fs::path& file, AVStream& stream) {
  const auto size = static_cast<std::int64_t>(input_size(file));
  std::vector<Timeline::Packet> packets;
  for (int index = 0; index < avformat_index_get_entries_count(&stream); ++index) {
    const AVIndexEntry& entry = *avformat_index_get_entry(&stream, index);
    if (entry.pos > size - std::max(1, static_cast<int>(entry.size))) fail_cut_short(file);
    packets.push_back({entry.timestamp, (entry.flags & AVINDEX_KEYFRAME) != 0});
  }
  return packets;
}

std::vector<Timeline::Packet> packets_of(const fs::path& file, Decoder& decoder) {
  AVStream& stream = decoder.stream();
  std::vector<Timeline::Packet> packets = listed_packets(file, stream);
  // An AVI's index spares reading a file of many gigabytes.
  const bool index_serves = decoder.is_format("avi") && std::ssize(packets) == stream.nb_frames;
  if (!index_serves) {
    packets.clear();
    while (packets.size() <= kMaxFrames && decoder.next_packet()) {
      const int flags = decoder.packet().flags;
      packets.push_back(
          {decoder.packet_time(), (flags & AV_PKT_FLAG_KEY) != 0, (flags & AV_PKT_FLAG_DISCARD) == 0});
    }
  }
  if (packets.size() > kMaxFrames)
    throw InputError(file, fmt::format("the limit is {} frames; split the video", kMaxFrames));
  if (packets.empty()) fail_cut_short(file);
  if (decoder.is_format("avi") && packets.size() > 1) {
    // Its header counts ticks of time, and a frame may last several.
    const std::int64_t last = packets.back().time;
    if (last + 2 * (last - packets[packets.size() - 2].time) < stream.nb_frames) fail_cut_short(file);
  }
  const AVCodecParameters& header = *stream.codecpar;
  const double least_bytes = 1.0 * header.width * header.height * static_cast<double>(packets.size()) *
                             std::min(8, header.bits_per_coded_sample) / 8;
  if (header.codec_id == AV_CODEC_ID_RAWVIDEO && least_bytes > static_cast<double>(input_size(file)))
    fail_cut_short(file);
  return packets;
}

/// The order of display of a stream that stores none, found by decoding all of it.
std::vector<int> order_by_decoding(const fs::path& file, int packet_count) {
  Decoder decoder(file);
  std::vector<int> order;
  const auto collect = [&](int sent) {
    // A damaged packet keeps its place, so that the frames after it keep their numbers.
    while (const std::optional<int> tag = decoder.receive())
      order.push_back(*tag >= 0 && *tag < packet_count ? *tag : sent);
  };
  for (int packet = 0; packet < packet_count && decoder.next_packet(); ++packet) {
    if (!decoder.send(packet)) order.push_back(packet);
    collect(packet);
  }
  decoder.drain();
  collect(packet_count - 1);
  return order;
}

void measure_time(const Decoder& decoder, Timeline& timeline) {
  std::vector<double> times;
  for (const auto& [time, packet] : timeline.packet_by_time) {
    if (timeline.packets[packet].shown) times.push_back(static_cast<double>(time));
  }
  const AVRational rate = av_guess_frame_rate(&decoder.container(), &decoder.stream(), nullptr);
  const double stated = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
  if (stated > 0) timeline.frame_rate = stated;
  if (times.size() < 2) return;
  const double ticks = times.back() - times.front();
  // An AVI counts frames, and the other containers round times to their ticks.
  const double rounding = decoder.is_format("avi") ? 0 : 1;
  const std::vector<std::int64_t> numbers = numbers_from_times(times, rounding);
  const double step = ticks / static_cast<double>(numbers.back());
  // FFmpeg doubts high rates, which are usual here. Its figure stays only where the times bear it out.
  const double measured = 1 / (step * av_q2d(decoder.stream().time_base));
  if (std::abs(stated / measured - 1) > 0.5 * rounding / ticks + 1e-9) timeline.frame_rate = measured;
  if (numbers.back() >= std::ssize(numbers) && numbers.size() == timeline.packet_of_frame.size())
    timeline.numbers = numbers;
}

}  // namespace

int Timeline::start_for(int frame) const {
  // A frame that is stored after a key but shown before it needs the key before that.
  int packet = packet_of_frame[frame];
  while (packet > 0 && (!packets[packet].key || packets[packet].frame > frame)) --packet;
  return packet;
}

Timeline read_timeline(const fs::path& file) {
  Decoder decoder(file);
  Timeline timeline{.packets = packets_of(file, decoder)};
  const int count = static_cast<int>(timeline.packets.size());
  for (int packet = 0; packet < count; ++packet) {
    if (timeline.packet_by_time.emplace(timeline.packets[packet].time, packet).second) continue;
    throw InputError(
        file,
        "two of its frames have the same time, so they cannot be told apart; export it as AVI or as images");
  }
  timeline.all_keys = std::ranges::all_of(timeline.packets, &Timeline::Packet::key);
  if (decoder.is_format("avi") && decoder.stream().codecpar->video_delay > 0 && !timeline.all_keys) {
    timeline.packet_of_frame = order_by_decoding(file, count);
  } else {
    for (const auto& [time, packet] : timeline.packet_by_time) {
      if (timeline.packets[packet].shown) timeline.packet_of_frame.push_back(packet);
    }
  }
  if (timeline.packet_of_frame.empty()) fail_cut_short(file);
  for (int frame = 0; frame < std::ssize(timeline.packet_of_frame); ++frame) {
    timeline.packets[timeline.packet_of_frame[frame]].frame = frame;
  }
  measure_time(decoder, timeline);
  return timeline;
}

}  // namespace bonetrack
