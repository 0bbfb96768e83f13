#pragma once

// Autoscoper's batch file.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/io/tracks/track_file.h"

namespace bonetrack {

struct BatchPass {
  int first_frame = 0;
  int last_frame = 0;  ///< Before `first_frame` to track backwards.
  /// 0 and 3: this frame's pose, interpolated if need be; 1: the previous frame's; 2: extrapolated.
  int guess = 0;
  int repeats = 1;
  bool operator==(const BatchPass&) const = default;
};

struct BatchTrial {
  std::filesystem::path trial{};
  std::map<int, Pose> pivots{};  ///< `bone_from_pivot` by bone; the file holds its inverse.
  std::filesystem::path start{};
  TrackLayout layout{};
  bool interpolate = false;  ///< Fills the gaps of the result.
  std::vector<BatchPass> passes{};
};

struct BatchFile {
  std::filesystem::path file{};
  std::optional<std::array<int, 2>> opencl_platform_and_device{};
  std::vector<BatchTrial> trials{};
};

BatchFile parse_batch(const Text& text, const Job& job);

/// With absolute paths, since Autoscoper takes relative ones from the working folder.
std::string format_batch(const BatchFile& batch);

/// Where a camera's filters are: NAME.vie beside the batch file, for the calibration NAME.txt.
std::filesystem::path batch_filter_file(const BatchFile& batch, const std::filesystem::path& calibration);
/// BASE_tracked.tra beside the starting track.
std::filesystem::path batch_result_file(const BatchTrial& trial);

}  // namespace bonetrack
