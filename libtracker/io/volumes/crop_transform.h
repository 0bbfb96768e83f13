#pragma once

// Where a cropped TIFF volume lay in its CT, from the .tfm files that SlicerAutoscoperM writes beside it.

#include <array>
#include <filesystem>
#include <optional>

#include "libtracker/base/job.h"
#include "libtracker/geometry/pose.h"
#include "libtracker/io/input/text.h"

namespace bonetrack {

/// The name of the bone that a volume or a transform file is of.
std::string bone_of_crop(const std::filesystem::path& file);

/// The map that an ITK text transform holds. That is the inverse of what 3D Slicer shows, and in LPS.
Affine parse_itk_transform(const Text& text);

/// What BONE.tfm or BONE-DICOM2AUT.tfm says.
struct CropTransform {
  std::filesystem::path file{};
  Affine stored{};
  bool from_voxels = false;  ///< True for BONE.tfm, which leads from the CT to the voxels' indices.
};

/// Throws InputError for any other transform.
CropTransform read_crop_transform(const std::filesystem::path& file);

/// The transform file of a volume, in its folder or in a folder Transforms there or beside it.
std::optional<std::filesystem::path> find_crop_transform(const std::filesystem::path& volume);

/// From the CT's LPS coordinates to the own ones of a stack of this size, read with this voxel size and flip.
/// Throws InputError if these do not suit the transform.
Pose bone_from_ct(const CropTransform& transform, const std::array<int, 3>& size, const Vec3& voxel_size,
                  const std::array<bool, 3>& flip);

/// The same for an unflipped stack, from one of its transform files and what lies beside that.
Pose read_bone_from_ct(const std::filesystem::path& file, const Job& job);

}  // namespace bonetrack
