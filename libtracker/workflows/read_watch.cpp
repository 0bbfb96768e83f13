#include "libtracker/workflows/read_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "libtracker/io/input/input_file.h"

namespace bonetrack {
namespace {

constexpr double kMostUnreadableShare = 0.1;

struct Failure {
  std::string cause{};
  bool was_away = false;
};

}  // namespace

class ReadWatch::WatchedVideo final : public Video {
 public:
  explicit WatchedVideo(std::shared_ptr<const Video> video) : video_(std::move(video)) {}

  [[nodiscard]] int frame_count() const override { return video_->frame_count(); }
  [[nodiscard]] std::optional<double> frame_rate() const override { return video_->frame_rate(); }
  [[nodiscard]] VideoDecisions decisions() const override { return video_->decisions(); }

  [[nodiscard]] std::shared_ptr<const Frame> read(int index) const override {
    // A video's decoder may fail at a damaged neighbour of a sound frame. The second try starts afresh, as
    // `reads_now` will, so that damage alone is never taken for a file that has changed.
    if (std::shared_ptr<const Frame> frame = try_to_read(index)) return frame;
    try {
      return video_->read(index);
    } catch (const InputError& error) {
      const bool away = dynamic_cast<const UnavailableError*>(&error) != nullptr;
      const std::scoped_lock lock(mutex_);
      if (away || !failures_.contains(index)) failures_[index] = {error.what(), away};
      throw;
    }
  }

  [[nodiscard]] bool reads_now(int index) const { return try_to_read(index) != nullptr; }

  /// By frame.
  [[nodiscard]] std::map<int, Failure> failures() const {
    const std::scoped_lock lock(mutex_);
    return failures_;
  }

 private:
  [[nodiscard]] std::shared_ptr<const Frame> try_to_read(int index) const {
    try {
      return video_->read(index);
    } catch (const InputError&) {
      return nullptr;
    }
  }

  std::shared_ptr<const Video> video_;
  mutable std::mutex mutex_;
  mutable std::map<int, Failure> failures_;
};

ReadWatch::ReadWatch(Trial trial) : trial_(std::move(trial)) {
  for (View& view : trial_.views)
    view.video = videos_.emplace_back(std::make_shared<WatchedVideo>(view.video));
}

void ReadWatch::warn_if_incomplete(std::span<const int> frames, const Job& job) const {
  std::map<int, std::string> damaged;
  for (const std::shared_ptr<const WatchedVideo>& video : videos_) {
    for (const auto& [frame, failure] : video->failures()) {
      if (failure.was_away || video->reads_now(frame)) {
        job.warn(
            fmt::format("{}images were away, or still being copied, during the run ({}); track again "
                        "once they are all there",
                        kIncompleteWarning, failure.cause));
        return;
      }
      if (std::ranges::find(frames, frame) != frames.end()) damaged.emplace(frame, failure.cause);
    }
  }
  const double most = std::max(1.0, kMostUnreadableShare * static_cast<double>(frames.size()));
  if (damaged.empty() || (static_cast<double>(damaged.size()) <= most && damaged.size() < frames.size()))
    return;
  job.warn(
      fmt::format("{}{} of {} frames cannot be read ({}); copy the images again, or track only the "
                  "frames that are sound",
                  kIncompleteWarning, damaged.size(), frames.size(), damaged.begin()->second));
}

}  // namespace bonetrack
