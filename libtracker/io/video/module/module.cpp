#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/video/module/decoder.h"
#include "libtracker/io/video/module/timeline.h"
#include "libtracker/io/video/video_file.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// A decoder that knows where in the timeline it is.
class Cursor {
 public:
  Cursor(const fs::path& file, const Timeline& timeline)
      : file_(file), timeline_(&timeline), decoder_(file) {}

  /// Decodes up to a frame, calling `keep(frame, decoder)` for each one on the way. False if it is damaged,
  /// or depends on one that is; the cursor is then of no more use.
  template <typename Keep>
  bool decode_to(int wanted, const Keep& keep) {
    const int start = timeline_->start_for(wanted);
    if (wanted <= last_frame_ || start > next_packet_ || start < first_packet_) restart(start);
    if (continue_to(wanted, keep)) return true;
    // Started at a key of an open group, FFmpeg may hold back a good picture that it gives after a run-up.
    const int key_frame = timeline_->packets[start].frame;
    if (timeline_->all_keys || first_packet_ != start || key_frame <= 0) return false;
    restart(timeline_->start_for(key_frame - 1));
    return continue_to(wanted, keep);
  }

 private:
  template <typename Keep>
  bool continue_to(int wanted, const Keep& keep) {
    while (true) {
      const std::optional<int> tag = decoder_.receive();
      if (!tag) {
        if (!feed()) return false;
        continue;
      }
      if (*tag < 0 || *tag >= std::ssize(timeline_->packets)) return false;
      const int frame = timeline_->packets[*tag].frame;
      if (frame > wanted) return false;
      // What is shown before the key that we started from lacks the pictures that it refers to.
      if (frame < 0 || (first_packet_ > 0 && frame < timeline_->packets[first_packet_].frame)) continue;
      keep(last_frame_ = frame, decoder_);
      if (frame == wanted) return true;
    }
  }

  /// The place in the timeline of the next packet of the file.
  std::optional<int> read_packet() {
    while (decoder_.next_packet()) {
      const auto found = timeline_->packet_by_time.find(decoder_.packet_time());
      if (found != timeline_->packet_by_time.end()) return found->second;
    }
    return std::nullopt;
  }

  void restart(int start) {
    decoder_.seek(timeline_->packets[start].time);
    pending_ = read_packet();
    if (!pending_ || *pending_ > start) {
      decoder_ = Decoder(file_);
      pending_ = read_packet();
    }
    while (pending_ && *pending_ < start) pending_ = read_packet();
    first_packet_ = next_packet_ = start;
    last_frame_ = -1;
    drained_ = false;
  }

  bool feed() {
    if (drained_) return false;
    const std::optional<int> packet = pending_ ? std::exchange(pending_, std::nullopt) : read_packet();
    if (!packet) {
      decoder_.drain();
      drained_ = true;
      return true;
    }
    next_packet_ = *packet + 1;
    const bool before_key =
        first_packet_ > 0 && timeline_->packets[*packet].frame < timeline_->packets[first_packet_].frame;
    return decoder_.send(*packet) || before_key;
  }

  fs::path file_;
  const Timeline* timeline_;
  Decoder decoder_;
  std::optional<int> pending_;
  int first_packet_ = 0;
  int next_packet_ = 0;
  int last_frame_ = -1;
  bool drained_ = false;
};

/// Where every frame stands alone, each reading thread gets a cursor. Where frames depend on each other,
/// threads take turns with one, and the frames last passed are kept, so that reading backwards or a little
/// out of order does not decode the same run again for each frame.
class FileVideo final : public Video {
 public:
  FileVideo(fs::path file, Frame shape, Timeline timeline)
      : file_(std::move(file)), shape_(std::move(shape)), timeline_(std::move(timeline)) {}

  [[nodiscard]] int frame_count() const override {
    return static_cast<int>(timeline_.packet_of_frame.size());
  }
  [[nodiscard]] std::optional<double> frame_rate() const override { return timeline_.frame_rate; }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    if (index < 0 || index >= frame_count()) throw std::out_of_range("no such frame");
    std::unique_lock lock(mutex_);
    const auto kept = std::ranges::find(recent_, index, &Recent::first);
    if (kept != recent_.end()) return kept->second;
    std::unique_ptr<Cursor> cursor;
    if (!idle_.empty()) {
      cursor = std::move(idle_.back());
      idle_.pop_back();
    }
    if (timeline_.all_keys) lock.unlock();
    if (!cursor) cursor = std::make_unique<Cursor>(file_, timeline_);
    std::shared_ptr<const Frame> result = decode(*cursor, index);
    if (timeline_.all_keys) lock.lock();
    idle_.push_back(std::move(cursor));
    return result;
  }

 private:
  using Recent = std::pair<int, std::shared_ptr<const Frame>>;

  std::shared_ptr<const Frame> decode(Cursor& cursor, int index) const {
    constexpr std::int64_t kRecentBytes = 128 << 20;
    const std::int64_t frame_bytes = std::int64_t{shape_.width} * shape_.height * shape_.bytes_per_sample;
    const std::int64_t capacity =
        timeline_.all_keys ? 0 : std::min<std::int64_t>(64, kRecentBytes / frame_bytes);
    std::shared_ptr<const Frame> last;
    const bool decoded = cursor.decode_to(index, [&](int frame, const Decoder& decoder) {
      if (frame != index && frame <= index - capacity) return;
      last = std::make_shared<const Frame>(decoder.picture());
      if (last->width != shape_.width || last->height != shape_.height) {
        throw InputError(file_, fmt::format("frame {} has {} x {} pixels, and the header says {} x {}", frame,
                                            last->width, last->height, shape_.width, shape_.height));
      }
      if (capacity == 0) return;
      if (std::ssize(recent_) == capacity) recent_.pop_front();
      recent_.emplace_back(frame, last);
    });
    if (!decoded) throw InputError(file_, fmt::format("frame {} is damaged; copy the video again", index));
    return last;
  }

  fs::path file_;
  Frame shape_;
  Timeline timeline_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Cursor>> idle_;
  mutable std::deque<Recent> recent_;
};

}  // namespace
}  // namespace bonetrack

void bonetrack_open_video(const std::filesystem::path& file, bonetrack::Recording& recording) {
  using namespace bonetrack;
  av_log_set_level(AV_LOG_QUIET);
  const Decoder decoder(file);
  recording.shape = decoder.shape();
  recording.format = fmt::format("{}, {}", decoder.container().iformat->long_name,
                                 avcodec_get_name(decoder.stream().codecpar->codec_id));
  Timeline timeline = read_timeline(file);
  recording.numbers = timeline.numbers;
  recording.numbering = Numbering::kTimeStamps;
  recording.decisions = {.order = "by the file's time stamps",
                         .frame_rate_source = timeline.frame_rate ? "the video file" : "",
                         .playback_rate = timeline.frame_rate.has_value()};
  recording.video = std::make_shared<FileVideo>(file, recording.shape, std::move(timeline));
}
