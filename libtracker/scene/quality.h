#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// How far one bone in one frame can be believed.
struct PoseReport {
  int frame = 0;
  int bone = 0;
  std::optional<double> cost{};  ///< Empty where the bone was not seen.
  /// The root mean square error that the images' noise and clutter lead one to expect, if the fit is the
  /// right one.
  std::optional<PoseError> uncertainty{};
  double share_in_view = 0;
  std::string flag{};  ///< Why the pose is suspect; empty if it is not.

  [[nodiscard]] bool suspect() const { return !flag.empty(); }
};

/// A stretch of suspect frames of one bone, both ends included.
struct ReviewRange {
  int bone = 0;
  int first = 0;
  int last = 0;
  std::string flag{};  ///< That of its first frame.
};

std::vector<ReviewRange> ranges_to_review(const std::vector<PoseReport>& poses);

}  // namespace bonetrack
