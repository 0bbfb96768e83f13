#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Writes a whole trial into the folder of `cfg`: calibrations, TIFF frames, bones, and last the .cfg, which
/// a stopped job leaves out. An opaque bone becomes an STL file, a volume that lies as `tiff_bone_from_voxel`
/// says a TIFF stack, and any other a NRRD file.
void write_cfg_trial(const std::filesystem::path& cfg, const Trial& trial, const Job& job);

}  // namespace bonetrack
