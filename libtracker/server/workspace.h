#pragma once

#include <filesystem>
#include <vector>

#include "libtracker/workflows/open.h"

namespace bonetrack {

/// All that the socket protocol reads and changes. Its owner may change it too, between requests.
struct Workspace {
  Loaded loaded{};              ///< It has no videos until a trial is loaded.
  NamedTrack track{};           ///< A request that would change a locked key fails.
  std::vector<bool> visible{};  ///< For a window; it has no effect on tracking.
  int frame = 0;
  int bone = 0;
};

/// Opens a project with its current track, or a .cfg with what SlicerAutoscoperM keeps beside it. The track
/// is a copy that is never saved in the project, and so has no locks.
Workspace open_workspace(const std::filesystem::path& file, const TrialSettings& settings, const Job& job);

/// The key or the curve between keys. A bone with no key at all stands where the cameras look.
Pose shown_pose(const Workspace& workspace, int bone, int frame);

}  // namespace bonetrack
