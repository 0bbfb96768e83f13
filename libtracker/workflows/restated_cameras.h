// A correction may be stated with the cameras or kept with the poses. This moves it from one to the other.
#pragma once

#include "libtracker/scene/project.h"

namespace bonetrack {

/// The project with the `move` and the frame offset of `after`, in those cameras that have the calibration
/// and the offset of `before`. Each pose's rig takes up the difference, so the pose is drawn as it was, and
/// keeps its flag. The project's stamps must be up to date.
Project with_restated_cameras(Project project, const std::vector<CameraSource>& before,
                              const std::vector<CameraSource>& after);

}  // namespace bonetrack
