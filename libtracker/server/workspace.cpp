#include "libtracker/server/workspace.h"

#include <algorithm>

#include "libtracker/workflows/rig_findings.h"

namespace bonetrack {

Workspace open_workspace(const std::filesystem::path& file, const TrialSettings& settings, const Job& job) {
  RunFiles files;
  Workspace workspace{.loaded = open_trial(file, {.trial = settings, .slicer_files = true}, files, job)};
  const int bones = static_cast<int>(workspace.loaded.project.bones.size());
  if (const NamedTrack* current = track_named(workspace.loaded.project, ""))
    workspace.track = without_locks(*current);
  // A client holds the calibrations as given.
  warn_of_lost_rig("the socket protocol", rigs_of(workspace.track), job);
  workspace.track.set_bone_count(bones);
  workspace.visible.assign(bones, true);
  workspace.bone = std::max(0, bones - 1);
  return workspace;
}

Pose shown_pose(const Workspace& workspace, int bone, int frame) {
  const Trial& trial = workspace.loaded.trial;
  const Vec3& centre = trial.bones.at(bone).centre;
  const std::optional<Pose> pose = pose_at(workspace.track.bone(bone).poses(), frame, centre);
  return pose ? *pose : Pose{.translation = common_focus(trial.cameras()) - centre};
}

}  // namespace bonetrack
