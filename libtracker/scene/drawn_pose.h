// Where a bone appears in one camera's image, given the pose's rig and the camera's timing.
#pragma once

#include "libtracker/scene/track_store.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// The pose that looks in the `calibrated` camera as `pose` does in the corrected one.
Pose seen_as_calibrated(const Pose& pose, const Camera& calibrated, const CameraCorrection& correction);

/// How many frames after its own lies the key that an image of this time offset shows best. About half a
/// frame counts as none.
int frames_to_shown_key(double time_offset_frames);

/// The pose to draw or score, with the view's own camera, in that camera's image `frame`. It has the key's
/// correction of the camera folded in, and is that of the image's moment: the nearest key, carried on along a
/// curve of up to third degree through its neighbours. Empty if no key lies within a frame of that moment.
std::optional<Pose> pose_to_draw(const Trial& trial, const BoneTrack& track, int bone, int frame, int camera);

}  // namespace bonetrack
