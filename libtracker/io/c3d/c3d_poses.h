// Poses in a C3D's ROTATION group, where Visual3D and others look for those of segments.
#pragma once

#include "libtracker/io/c3d/c3d_file.h"
#include "libtracker/scene/track_store.h"

namespace bonetrack {

/// One of poses alone, in mm.
C3d empty_c3d(const std::filesystem::path& file, int frames, double rate);

/// They replace any that it has. The track has a frame for each of the C3D's, in its coordinates, and `mm` is
/// its unit. The reliability is 1, or 0 for a suspect pose.
void put_poses(C3d& c3d, const NamedTrack& track, const std::vector<std::string>& names, double mm);

/// With a frame for each sample. Throws InputError for a matrix that is no pose.
NamedTrack poses_in(const C3d& c3d, double mm);

/// Whether `put_poses` made it, so that it may be replaced by the next.
bool holds_our_poses(const std::filesystem::path& file);

}  // namespace bonetrack
