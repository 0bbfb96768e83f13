#pragma once

#include "libtracker/base/job.h"
#include "libtracker/geometry/pose.h"
#include "libtracker/io/c3d/c3d_file.h"
#include "libtracker/scene/motion_capture.h"

namespace bonetrack {

/// Those of types 1 to 4, whose channels it takes out of `channels`. `mm` is the C3D's unit of length.
std::vector<ForcePlate> take_force_plates(const C3d& c3d, std::vector<Signal>& channels,
                                          const Pose& world_from_lab, double mm, const Job& job);

/// On the samples of `clock`. Each is named `prefix` and its axis.
VectorSignal vector_signal(const Signal& clock, const std::string& prefix, const std::string& unit,
                           const std::vector<Vec3>& values);

}  // namespace bonetrack
