#pragma once

#include <span>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Reads each bone's TIFF stack, scan or mesh. A CT that several bones are cut from is read once.
std::vector<Bone> load_bones(std::span<const BoneSource> sources, const Job& job);

}  // namespace bonetrack
