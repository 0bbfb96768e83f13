#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/scene/length_unit.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Gives a bone the surface in a file, in the bone's coordinates. It is moved only as the file's mark of RAS
/// or the bone's transform from its CT says; one that then is not on the bone gets a warning.
void load_surface(const std::filesystem::path& file, LengthUnit unit, Bone& bone, const Job& job);

}  // namespace bonetrack
