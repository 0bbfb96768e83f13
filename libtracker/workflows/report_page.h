#pragma once

#include "gpu/device.h"
#include "libtracker/base/job.h"
#include "libtracker/io/tracks/track_report.h"
#include "libtracker/workflows/drawn_poses.h"

namespace bonetrack {

struct ReportOptions {
  std::string title{};
  int worst_frames = 4;  ///< How many frames get an overlay.
  int picture_width = 560;
};

/// One page that needs no other file and runs no script. `tracks` are as long as the trial, and `drawn` and
/// `record` are theirs. Throws InputError if there is no pose.
std::string format_report(gpu::Device& device, const Trial& trial, const Tracks& tracks,
                          const DrawnPoses& drawn, const TrackRecord& record, const ReportOptions& options,
                          const Job& job);

}  // namespace bonetrack
