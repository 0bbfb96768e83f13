#pragma once

#include <filesystem>

#include "libtracker/scene/volume.h"

namespace bonetrack {

bool is_tiff_name(const std::filesystem::path& file);

/// The own coordinate system of a TIFF volume: the voxel at column i, row j, page k has its centre at
/// ((i + 0.5) sx, (rows - j - 0.5) sy, -(k + 0.5) sz).
Affine tiff_bone_from_voxel(int rows, const Vec3& voxel_size);

/// Writes the voxels alone: a TIFF holds no geometry.
void write_tiff_volume(const std::filesystem::path& file, const Volume& volume);

}  // namespace bonetrack
