// A box cut from a CT with all that lies in it, and not a bone with zeros around it.
#pragma once

#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Whether tissue reaches more faces of the volume than a shaft's two ends would.
bool is_raw_crop(const Bone& bone);

/// The body goes on beyond the box, so its faces would draw false edges. This lets it fade out towards them.
Volume faded_at_faces(Volume volume);

}  // namespace bonetrack
