#pragma once

#include <memory>
#include <optional>

#include "libtracker/io/images/undistortion.h"
#include "libtracker/scene/video.h"

namespace bonetrack {

/// What is done to a recording on load, in this order.
struct VideoCorrections {
  int frame_offset = 0;  ///< The recorded frames to drop from the start; fewer than there are.
  bool mirror = false;   ///< Swaps left and right.
  std::shared_ptr<const PixelMap> undistortion{};
  std::optional<double> frame_rate{};  ///< In place of the recording's own.
};

std::shared_ptr<const Video> corrected(std::shared_ptr<const Video> video, VideoCorrections corrections);

}  // namespace bonetrack
