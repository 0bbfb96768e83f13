#include "libtracker/registration/shape.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/random.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/registration/crop.h"

namespace bonetrack {
namespace {

/// Whether any of the eight voxels around a place is not 0.
bool touches(const Volume& volume, const Vec3& voxel) {
  std::array<int, 3> first{};
  std::array<int, 3> last{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool inside = voxel[axis] > -1 && voxel[axis] < volume.size[axis];
    if (!inside) return false;
    const int above = static_cast<int>(voxel[axis] + 1);
    first[axis] = std::max(above - 1, 0);
    last[axis] = std::min(above, volume.size[axis] - 1);
  }
  int any = 0;
  for (const int page : {first[2], last[2]}) {
    for (const int row : {first[1], last[1]})
      any |= volume.at(first[0], row, page) | volume.at(last[0], row, page);
  }
  return any != 0;
}

}  // namespace

Shape measure_shape(const Bone& bone) {
  const Volume& volume = *bone.volume;
  double count = 0;
  double total = 0;
  for (const std::uint16_t value : volume.voxels) {
    count += value > 0 ? 1 : 0;
    total += value;
  }
  if (count == 0)
    throw InputError(bone.file.empty() ? bone.name : bone.file.string(),
                     "the DRR is empty: every voxel is 0");

  Shape shape{.mean_value = total / count, .is_raw_crop = is_raw_crop(bone)};
  Random random(1);
  const double gap = std::max(count / 4000, 1.0);
  double until_next = 0;
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        if (volume.at(column, row, page) == 0 || --until_next > 0) continue;
        shape.points.push_back(volume.bone_from_voxel * Vec3{1.0 * column, 1.0 * row, 1.0 * page});
        until_next += gap * random.uniform(0.5, 1.5);
      }
    }
  }
  const PrincipalAxes principal = principal_axes(spread_of(shape.points).covariance);
  const double voxel_volume = std::abs(determinant(volume.bone_from_voxel.linear));
  const double voxel = std::cbrt(voxel_volume);
  shape.axes = principal.axes;
  shape.radius_mm = std::sqrt(principal.values.x + principal.values.y + principal.values.z + voxel * voxel);
  shape.length_mm = std::sqrt(12 * principal.values.x + voxel * voxel);
  shape.width_mm = std::sqrt(4 / std::numbers::pi * count * voxel_volume / shape.length_mm);
  for (const Vec3& point : shape.points) {
    const Vec3 local = shape.axes * (point - bone.centre);
    for (int axis = 0; axis < 3; ++axis)
      shape.half_extents[axis] = std::max(shape.half_extents[axis], std::abs(local[axis]) + voxel);
  }
  return shape;
}

double share_inside(const Shape& shape, const Pose& pose, const Bone& other, const Pose& other_pose) {
  const Affine voxel_from_bone =
      inverse(other.volume->bone_from_voxel) * to_affine(inverse(other_pose) * pose);
  const std::size_t stride = 1 + shape.points.size() / 200;
  double inside = 0;
  double tried = 0;
  for (std::size_t i = 0; i < shape.points.size(); i += stride, ++tried) {
    inside += touches(*other.volume, voxel_from_bone * shape.points[i]) ? 1 : 0;
  }
  return inside / tried;
}

}  // namespace bonetrack
