#include "libtracker/scene/volume.h"

namespace bonetrack {

Vec3 voxel_size(const Volume& volume) {
  const Mat3& axes = volume.bone_from_voxel.linear;
  return {norm(axes.column(0)), norm(axes.column(1)), norm(axes.column(2))};
}

Vec3 centroid(const Volume& volume) {
  Vec3 sum{};
  double count = 0;
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        if (volume.at(column, row, page) == 0) continue;
        sum += Vec3{1.0 * column, 1.0 * row, 1.0 * page};
        ++count;
      }
    }
  }
  const Vec3 middle = 0.5 * Vec3{volume.size[0] - 1.0, volume.size[1] - 1.0, volume.size[2] - 1.0};
  return volume.bone_from_voxel * (count > 0 ? sum / count : middle);
}

double sample(const Volume& volume, const Vec3& voxel) {
  std::array<int, 3> base{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool inside = voxel[axis] > -1 && voxel[axis] < volume.size[axis];
    if (!inside) return 0;
    base[axis] = static_cast<int>(voxel[axis] + 1) - 1;
  }
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int, 3> at{};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] = base[axis] + ((corner >> axis) & 1);
      weight *= at[axis] >= 0 && at[axis] < volume.size[axis] ? 1 - std::abs(voxel[axis] - at[axis]) : 0;
    }
    if (weight > 0) sum += weight * volume.at(at[0], at[1], at[2]);
  }
  return sum;
}

}  // namespace bonetrack
