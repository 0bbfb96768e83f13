#include "libtracker/workflows/drawn_poses.h"

#include "libtracker/scene/drawn_pose.h"

namespace bonetrack {

DrawnPoses drawn_poses(const Trial& trial, const NamedTrack& track, const Selection& selection) {
  DrawnPoses drawn(trial.views.size(), Tracks(trial.bones.size(), Track(trial.frame_count())));
  const std::vector<int> frames = selection.frames_of(trial.frame_count()).frames();
  const int first = trial.first_frame();
  for (const int bone : selection.bones_of(trial.bones.size())) {
    for (const int frame : frames) {
      if (frame < first || !track.bone(bone).has_key(frame)) continue;
      for (int camera = 0; camera < std::ssize(drawn); ++camera)
        drawn[camera][bone][frame] = pose_to_draw(trial, track.bone(bone), bone, frame, camera);
    }
  }
  return drawn;
}

}  // namespace bonetrack
