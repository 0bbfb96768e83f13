#include "libtracker/analysis/anatomy.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/geometry/algebra.h"

namespace bonetrack {
namespace {

/// Visits each voxel's place from the bone's centre, and its share of the solid. Density is left out, as it
/// differs between scans of one bone.
template <class Visit>
void for_each_part(const Bone& bone, Visit visit) {
  const Volume& volume = *bone.volume;
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        const double value = volume.at(column, row, page);
        if (value == 0) continue;
        visit(volume.bone_from_voxel * Vec3{1.0 * column, 1.0 * row, 1.0 * page} - bone.centre,
              bone.kind == BoneKind::kOpaque ? value / volume.full_scale : 1.0);
      }
    }
  }
}

}  // namespace

Pose inertia_coordinate_system(const Bone& bone) {
  Mat3 moments = diagonal({});
  for_each_part(bone, [&](const Vec3& place, double share) {
    for (int row = 0; row < 3; ++row) moments[row] += share * place[row] * place;
  });
  const Mat3 axes = principal_axes(moments).axes;
  Vec3 skew;
  for_each_part(bone, [&](const Vec3& place, double share) {
    const Vec3 along = axes * place;
    for (int i = 0; i < 3; ++i) skew[i] += share * along[i] * along[i] * along[i];
  });
  const Vec3 z = std::copysign(1, skew[0]) * axes[0];
  const Vec3 y = std::copysign(1, skew[2]) * axes[2];
  return {from_columns(cross(y, z), y, z), bone.centre};
}

Pose landmark_coordinate_system(const std::array<Vec3, 3>& landmarks, std::string_view axes) {
  if (axes.size() != 2 || axes[0] == axes[1] || axes.find_first_not_of("xyz") != std::string_view::npos)
    throw InputError(excerpt(axes) + " does not name the landmarks' axes; give two of x, y and z, as in zy");
  const Vec3 along = landmarks[1] - landmarks[0];
  const Vec3 aside = landmarks[2] - landmarks[0];
  const Vec3 normal = cross(along, aside);
  if (!(norm(normal) > 1e-3 * norm(along) * norm(aside)))
    throw InputError("the three landmarks lie on one line; choose a third that is well off it");
  const int first = axes[0] - 'x';
  const int second = axes[1] - 'x';
  const int third = 3 - first - second;
  Mat3 rows;
  rows[first] = normalized(along);
  rows[second] = normalized(cross(normal, along));
  rows[third] = cross(rows[(third + 1) % 3], rows[(third + 2) % 3]);
  return {transposed(rows), landmarks[0]};
}

}  // namespace bonetrack
