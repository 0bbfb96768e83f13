#pragma once

#include <filesystem>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// All that the socket protocol reads and changes. Its owner may change it too, between requests.
struct Workspace {
  Trial trial{};                ///< It has no views until a trial is loaded.
  Tracks tracks{};              ///< One for each bone, as long as the trial.
  std::vector<bool> visible{};  ///< For a window; it has no effect on tracking.
  int frame = 0;
  int bone = 0;
};

/// Opens a project with its current track, or a .cfg with what SlicerAutoscoperM keeps beside it.
Workspace open_workspace(Project project, const Job& job);

/// The key or the curve between keys. A bone with no key at all stands where the cameras look.
Pose shown_pose(const Workspace& workspace, int bone, int frame);

}  // namespace bonetrack
