#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libtracker/scene/image.h"

namespace bonetrack {

/// The frames of one camera, all of the calibration's size.
class Video {
 public:
  Video() = default;
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  virtual ~Video() = default;

  [[nodiscard]] virtual int frame_count() const = 0;
  [[nodiscard]] virtual std::optional<double> frame_rate() const { return std::nullopt; }
  /// Decodes one frame, and may be called from several threads at once. Throws InputError for a bad one.
  [[nodiscard]] virtual std::shared_ptr<const Frame> read(int index) const = 0;
};

/// A video of frames that are already decoded.
std::shared_ptr<const Video> video_in_memory(std::vector<Frame> frames);

}  // namespace bonetrack
