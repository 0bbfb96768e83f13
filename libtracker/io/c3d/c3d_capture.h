// What the numbers of a C3D mean: markers, channels, force plates and events.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/io/c3d/c3d_file.h"
#include "libtracker/scene/capture_link.h"
#include "libtracker/scene/motion_capture.h"

namespace bonetrack {

/// In its unit of length, or in `unit` if that is not empty. Throws InputError if neither is known.
double millimetres_of(const C3d& c3d, const std::string& unit);

/// In the C3D's seconds, in which frame 1 is at 0. An event's context comes first in its name: "Left Foot
/// Strike".
Events events_of(const C3d& c3d);

/// A plate of a kind that is not read gets a warning, and its channels stay among the others.
MotionCapture motion_capture_of(const C3d& c3d, const CaptureLink& link, double frame_rate, const Job& job);

}  // namespace bonetrack
