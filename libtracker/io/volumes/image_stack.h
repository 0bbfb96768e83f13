#pragma once

// Volumes that carry no geometry: the pages of a TIFF, or a folder with an image for each slice.

#include <array>
#include <filesystem>
#include <optional>

#include "libtracker/base/job.h"
#include "libtracker/scene/scan.h"

namespace bonetrack {

/// A TIFF, or a folder that holds images and no DICOM.
bool is_image_stack(const std::filesystem::path& path);

/// Columns, rows and pages, without decoding them.
std::array<int, 3> image_stack_size(const std::filesystem::path& path);

/// The voxel size in mm that ImageJ noted in a stack, if it did.
std::optional<Vec3> stated_voxel_size(const std::filesystem::path& path);

/// ImageJ's calibration of a TIFF file in words. Empty if it has none, or cannot be opened.
std::string stated_calibration(const std::filesystem::path& path);

/// The geometry is that of `tiff_bone_from_voxel`. `flip` reverses the columns, rows or pages first.
/// `as_stored` ignores any calibration but that of a signed stack. `value_offset` is as in ScanOptions.
Scan read_image_stack(const std::filesystem::path& path, const Vec3& voxel_size,
                      const std::array<bool, 3>& flip = {}, const Job& job = {}, bool as_stored = false,
                      double value_offset = 0);

}  // namespace bonetrack
