#pragma once

#include <span>
#include <string>

#include "libtracker/scene/track.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// A glTF 2.0 scene in metres, with a node for each bone that has a pose: its surface, moved by its track,
/// and hidden in the frames where it has none. `binary` gives a .glb file, and otherwise a self-contained
/// .gltf. Throws InputError if there is no pose at all.
std::string format_gltf(std::span<const Bone> bones, const Tracks& tracks, double frame_rate, bool binary);

}  // namespace bonetrack
