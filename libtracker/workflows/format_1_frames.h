#pragma once

// Projects of format 1 counted each camera's images as their names sorted, paired them by position alone, and
// undistorted them by other rules.

#include <functional>

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"
#include "libtracker/workflows/run_files.h"

namespace bonetrack {

inline constexpr const char* kPairingStamp = "pairing";
/// That stamp, until the videos of a project of format 1 have been opened and its poses have followed.
inline constexpr const char* kPairedAsInFormat1 = "format 1";

/// Whether it has poses that have yet to follow.
bool has_format_1_frames(const Project& project);

/// Moves the poses of such a project so that they stay with camera 0's images, and marks as unchecked those
/// whose images are now paired or undistorted otherwise; the job is told. False, with nothing done, if a
/// calibration or a video cannot be opened.
bool follow_format_1_frames(Project& project, const Job& job);

/// As `files.project`, but `state` sets how the images of a project of format 1 are read before its poses
/// follow, since they do that only once.
Snapshot snapshot_as_stated(const std::filesystem::path& file, const std::function<void(Project&)>& state,
                            RunFiles& files, const Job& job);

/// A track file does not say which images it was made on, but its length may give away the older count.
void warn_of_format_1_length(const std::filesystem::path& file, int length, const Project& project,
                             const Trial& trial, const Job& job);

}  // namespace bonetrack
