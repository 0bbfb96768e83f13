#pragma once

#include <memory>
#include <optional>

#include "libtracker/io/images/undistortion.h"
#include "libtracker/scene/image_changes.h"

namespace bonetrack {

/// What is done to a recording on load, in this order.
struct VideoCorrections {
  ImageChanges changes{};
  std::shared_ptr<const PixelMap> undistortion{};
  std::optional<double> frame_rate{};  ///< In place of the recording's own.
  VideoDecisions decisions{};          ///< What the result reports.
};

std::shared_ptr<const Video> corrected(std::shared_ptr<const Video> video, VideoCorrections corrections);

}  // namespace bonetrack
