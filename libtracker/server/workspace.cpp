#include "libtracker/server/workspace.h"

#include <algorithm>

#include "libtracker/io/project/project_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"

namespace bonetrack {

Workspace open_workspace(Project project, const Job& job) {
  if (!is_project_name(project.file)) load_slicer_files(project, job);
  Workspace workspace{.trial = load_trial(project, job)};
  const std::size_t bones = workspace.trial.bones.size();
  workspace.tracks = project.tracks.empty() ? Tracks(bones) : find_track(project, "").tracks;
  for (Track& track : workspace.tracks) track.resize(workspace.trial.frame_count());
  workspace.visible.assign(bones, true);
  workspace.bone = std::max(0, static_cast<int>(bones) - 1);
  return workspace;
}

Pose shown_pose(const Workspace& workspace, int bone, int frame) {
  const Vec3& centre = workspace.trial.bones.at(bone).centre;
  const std::optional<Pose> pose = pose_at(workspace.tracks.at(bone), frame, centre);
  return pose ? *pose : Pose{.translation = common_focus(workspace.trial.cameras()) - centre};
}

}  // namespace bonetrack
