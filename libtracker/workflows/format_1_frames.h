#pragma once

// Projects of format 1 counted each camera's images as their names sorted, paired them by position alone, and
// undistorted them by other rules.

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

/// Moves the poses of such a project so that they stay with camera 0's images, and marks as unchecked those
/// whose images are now paired or undistorted otherwise; the job is told. False, with nothing done, if a
/// calibration or a video cannot be opened.
bool follow_format_1_frames(Project& project, const Job& job);

}  // namespace bonetrack
