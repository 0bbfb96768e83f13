#pragma once

// What `track` takes from earlier results, and how it adds to them.

#include "app/cli/inputs.h"
#include "libtracker/workflows/track.h"

namespace bonetrack::cli {

/// Those of --start, or else the project's own. Of these the suspect ones are left out, unless they are to be
/// kept.
Tracks starting_poses(const Arguments& arguments, const Project& project, const Trial& trial,
                      const std::vector<int>& bones);

/// Throws now what would go wrong with --output and --report after a long job.
void check_outputs(const Arguments& arguments, const Project& project);

/// Poses that the run did not reach stay as they were in a project's track, in a file that is both start and
/// output, and under --keep-keys. A project keeps its locked keys too, and gets each pose's flag.
void save_result(const Arguments& arguments, const Project& project, const TrackOptions& options,
                 const TrackResult& result, const PoseSettings& settings);

}  // namespace bonetrack::cli
