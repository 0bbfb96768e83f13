#pragma once

#include <filesystem>
#include <string>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// A trial's C3D, and how its clock and its coordinates stand to the trial's.
struct CaptureLink {
  std::filesystem::path file{};
  double offset_s = 0;     ///< The C3D's time at `offset_frame`.
  int offset_frame = 0;    ///< It stays with its image when the frame offset changes.
  double clock_ratio = 1;  ///< The C3D's seconds in one of the trial's.
  Pose world_from_lab{};
  std::string unit{};  ///< Of its lengths, in place of what the file says; or empty.

  [[nodiscard]] double frame_at(double seconds, double frame_rate) const {
    return offset_frame + (seconds - offset_s) * frame_rate / clock_ratio;
  }
  bool operator==(const CaptureLink&) const = default;
};

}  // namespace bonetrack
