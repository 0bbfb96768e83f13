#include "libtracker/io/volumes/crop_transform.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/io/volumes/tiff_volume.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kToAutoscoper = "dicom2aut";

std::optional<fs::path> find_first(const fs::path& folder, const std::string& bone,
                                   std::initializer_list<const char*> endings) {
  for (const char* ending : endings) {
    if (auto found = find_in(folder, path_from_utf8(bone + ending))) return found;
  }
  return std::nullopt;
}

Vec3 voxel_size_of(const CropTransform& voxels) {
  const Mat3& scale = voxels.stored.linear;
  return {1 / scale[0].x, 1 / scale[1].y, 1 / scale[2].z};
}

/// SlicerAutoscoperM puts a voxel's centre where Autoscoper, and we, put its corner.
Affine bone_from_slicers(const Vec3& voxel_size) {
  return {.offset = 0.5 * Vec3{voxel_size.x, -voxel_size.y, -voxel_size.z}};
}

Pose rigid(const fs::path& file, const Affine& map) {
  const std::optional<Mat3> rotation = as_rotation(map.linear);
  if (!rotation)
    throw InputError(
        file, "the volume is mirrored against its CT by its flip, so no pose leads from one to the other");
  return {*rotation, map.offset};
}

}  // namespace

std::string bone_of_crop(const fs::path& file) {
  const std::string stem = utf8_from_path(file.stem());
  const bool suffixed = stem.size() > kToAutoscoper.size() && lower_case(stem).ends_with(kToAutoscoper);
  return suffixed ? stem.substr(0, stem.size() - kToAutoscoper.size() - 1) : stem;
}

Affine parse_itk_transform(const Text& text) {
  std::vector<double> values;
  std::vector<double> centre(3);
  for (KeyValues entries(text); entries.next();) {
    const std::string kind = lower_case(entries.value());
    if (entries.key() == "transform" && !kind.starts_with("affinetransform") &&
        !kind.starts_with("matrixoffset") && !kind.starts_with("composite")) {
      entries.lines().fail(fmt::format("{} is not read; save it from 3D Slicer as a linear transform",
                                       excerpt(entries.value())));
    }
    if (entries.key() == "parameters" && !values.empty())
      entries.lines().fail("it holds several transforms; give one");
    if (entries.key() == "parameters") values = entries.numbers(12);
    if (entries.key() == "fixedparameters") centre = entries.numbers(3);
  }
  if (values.empty())
    throw InputError(text.file, "it has no line of Parameters, so it is no ITK transform in text");
  const auto vector = [](const std::vector<double>& from, int start) {
    return Vec3{from[start], from[start + 1], from[start + 2]};
  };
  const Mat3 linear = from_rows(vector(values, 0), vector(values, 3), vector(values, 6));
  return {linear, vector(values, 9) + vector(centre, 0) - linear * vector(centre, 0)};
}

CropTransform read_crop_transform(const fs::path& file) {
  CropTransform transform{file, parse_itk_transform(read_text(file))};
  const Mat3& linear = transform.stored.linear;
  const Vec3 scale{linear[0].x, linear[1].y, linear[2].z};
  transform.from_voxels =
      linear == diagonal(scale) && std::min({scale.x, scale.y, scale.z}) >= 1 / kMaxVoxelSize;
  // These look like the two that we read, but each holds only a part of the way.
  const std::string stem = lower_case(utf8_from_path(file.stem()));
  const bool part = stem.ends_with("pvol2aut") || stem.ends_with("_scale") || stem == "origin2dicom" ||
                    (stem.ends_with("_t") && linear == Mat3{});
  if (part || !(transform.from_voxels || as_rotation(linear)))
    throw InputError(file, "this does not place a volume in its CT; give BONE.tfm or BONE-DICOM2AUT.tfm");
  return transform;
}

std::optional<fs::path> find_crop_transform(const fs::path& volume) {
  for (const char* place : {"../Transforms", "Transforms", "."}) {
    const std::optional<fs::path> folder = find_in(volume.parent_path(), place);
    if (!folder) continue;
    if (auto found = find_first(*folder, bone_of_crop(volume), {".tfm", "-DICOM2AUT.tfm", "_DICOM2AUT.tfm"}))
      return found;
  }
  return std::nullopt;
}

Pose bone_from_ct(const CropTransform& transform, const std::array<int, 3>& size, const Vec3& voxel_size,
                  const std::array<bool, 3>& flip) {
  const Vec3 stated = transform.from_voxels ? voxel_size_of(transform) : voxel_size;
  Affine flipped;
  for (int axis = 0; axis < 3; ++axis) {
    // A trial's file may round the voxel size.
    if (std::abs(stated[axis] / voxel_size[axis] - 1) > 0.005) {
      throw InputError(transform.file,
                       fmt::format("it is for voxels of {:.4g} x {:.4g} x {:.4g} mm, but the trial gives {} "
                                   "x {} x {}; correct the voxel size",
                                   stated.x, stated.y, stated.z, voxel_size.x, voxel_size.y, voxel_size.z));
    }
    if (!flip[axis]) continue;
    flipped.linear[axis][axis] = -1;
    flipped.offset[axis] = size[axis] - 1;
  }
  const Affine bone_from_voxel = tiff_bone_from_voxel(size[1], stated);
  const Affine voxel_from_ct = transform.from_voxels ? transform.stored
                                                     : inverse(bone_from_voxel) * bone_from_slicers(stated) *
                                                           inverse(transform.stored);
  Pose pose = rigid(transform.file, bone_from_voxel * flipped * voxel_from_ct);
  // What the rounding does is least when the two agree in the middle of the volume.
  const Vec3 middle = 0.5 * Vec3{size[0] - 1.0, size[1] - 1.0, size[2] - 1.0};
  pose.translation += tiff_bone_from_voxel(size[1], voxel_size) * middle - bone_from_voxel * middle;
  return pose;
}

Pose read_bone_from_ct(const fs::path& file, const Job& job) {
  const CropTransform given = read_crop_transform(file);
  const fs::path folder = file.parent_path();
  const std::string bone = bone_of_crop(file);
  const std::optional<fs::path> twin = given.from_voxels
                                           ? find_first(folder, bone, {"-DICOM2AUT.tfm", "_DICOM2AUT.tfm"})
                                           : find_first(folder, bone, {".tfm"});
  const CropTransform other = twin ? read_crop_transform(*twin) : given;
  if (other.from_voxels != given.from_voxels) {
    const auto& [voxels, slicers] = given.from_voxels ? std::pair(given, other) : std::pair(other, given);
    return rigid(file, bone_from_slicers(voxel_size_of(voxels)) * inverse(slicers.stored));
  }
  if (!given.from_voxels) {
    job.warn(fmt::format(
        "{}: without {}.tfm beside it the voxel size is unknown, so the result is half a voxel off; "
        "put that file there, or give the trial instead",
        file.string(), bone));
    return rigid(file, inverse(given.stored));
  }
  for (const char* place : {"../Volumes", "Volumes", "."}) {
    const std::optional<fs::path> volume =
        find_first(folder, fmt::format("{}/{}", place, bone), {".tif", ".tiff"});
    if (volume) return bone_from_ct(given, image_stack_size(*volume), voxel_size_of(given), {});
  }
  throw InputError(
      file, fmt::format("it does not say how many rows the volume has; put {0}-DICOM2AUT.tfm or {0}.tif "
                        "beside it, or give the trial instead",
                        bone));
}

}  // namespace bonetrack
