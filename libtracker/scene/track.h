#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// `world_from_bone` of one bone for each frame from 0. A frame that has a pose is a key.
using Track = std::vector<std::optional<Pose>>;
/// A track for each bone.
using Tracks = std::vector<Track>;

/// The key at `frame`, or the curve between its neighbours: `centre` (in the bone's coordinates) follows a
/// cubic Hermite curve and the rotation a slerp, and the ends hold. Empty only when the track has no key.
std::optional<Pose> pose_at(const Track& track, int frame, const Vec3& centre);

/// The track with a pose in every frame, by `pose_at`.
Track interpolated(const Track& track, const Vec3& centre);

/// The first and the last frame in which any bone has a pose. Throws InputError if there is none.
std::pair<int, int> posed_range(const Tracks& tracks);

}  // namespace bonetrack
