#pragma once

#include <span>
#include <string_view>

#include "libtracker/base/job.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Starts the warning about a run that should be made again. A study fails such a trial.
constexpr std::string_view kIncompleteWarning = "the result is incomplete: ";

/// Tells a few damaged frames, which are only flagged, from images that were away or are largely unreadable.
class ReadWatch {
 public:
  explicit ReadWatch(Trial trial);

  /// The trial to work on; its videos note each frame that they fail to read.
  [[nodiscard]] const Trial& trial() const { return trial_; }

  /// For the end of a run over `frames`. It reads the frames that failed once more.
  void warn_if_incomplete(std::span<const int> frames, const Job& job) const;

 private:
  class WatchedVideo;

  Trial trial_;
  std::vector<std::shared_ptr<const WatchedVideo>> videos_;
};

}  // namespace bonetrack
