#include "libtracker/mesh/mesh_bone.h"

#include "libtracker/base/error.h"
#include "libtracker/mesh/voxelize.h"

namespace bonetrack {
namespace {

/// Voxels count by how much of each is filled, which `centroid` ignores.
Vec3 solid_centroid(const Volume& volume) {
  Vec3 sum;
  double total = 0;
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        const double value = volume.at(column, row, page);
        if (value == 0) continue;
        sum += value * Vec3{1.0 * column, 1.0 * row, 1.0 * page};
        total += value;
      }
    }
  }
  if (total == 0) throw InputError("the mesh encloses no volume; export it as a closed surface");
  return volume.bone_from_voxel * (sum / total);
}

}  // namespace

Bone mesh_bone(std::string name, Mesh surface) {
  Volume volume = voxelize(surface);
  const Vec3 centre = solid_centroid(volume);
  return {.name = std::move(name),
          .kind = BoneKind::kOpaque,
          .volume = std::make_shared<const Volume>(std::move(volume)),
          .surface = std::make_shared<const Mesh>(std::move(surface)),
          .centre = centre};
}

}  // namespace bonetrack
