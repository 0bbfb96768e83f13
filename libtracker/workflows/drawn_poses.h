#pragma once

#include "libtracker/workflows/selection.h"

namespace bonetrack {

/// By camera, what `pose_to_draw` gives for each bone and frame of the trial.
using DrawnPoses = std::vector<Tracks>;

/// For the selected frames in which a bone has a key. Give it the whole track, since an image that is late
/// shows poses of other frames.
DrawnPoses drawn_poses(const Trial& trial, const NamedTrack& track, const Selection& selection = {});

}  // namespace bonetrack
