#include "libtracker/io/volumes/tiff_axes.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/geometry/algebra.h"
#include "libtracker/io/volumes/tiff_volume.h"

namespace bonetrack {
namespace {

/// Reverses the pages, and with them the handedness of the grid, while each voxel keeps its place.
void reverse_pages(Volume& volume) {
  const int last = volume.size[2] - 1;
  const auto page = [&](int index) { return volume.voxels.data() + volume.index(0, 0, index); };
  for (int index = 0; index < last - index; ++index)
    std::swap_ranges(page(index), page(index + 1), page(last - index));
  volume.bone_from_voxel = volume.bone_from_voxel * Affine{diagonal({1, 1, -1}), {0, 0, 1.0 * last}};
}

}  // namespace

void move_to_tiff_axes(Bone& bone, Pose& world_from_bone) {
  const Affine tiff = tiff_bone_from_voxel(bone.volume->size[1], voxel_size(*bone.volume));
  if (bone.kind == BoneKind::kOpaque || bone.volume->bone_from_voxel == tiff) return;
  Volume volume = *bone.volume;
  if (determinant(volume.bone_from_voxel.linear) < 0) reverse_pages(volume);
  const Affine change = tiff * inverse(volume.bone_from_voxel);
  if (determinant(change.linear) > 1.0001) {
    throw InputError("the grid of the bone '" + bone.name +
                     "' is sheared, which a TIFF cannot hold; resample it");
  }
  const Pose new_from_old{nearest_rotation(change.linear), change.offset};
  volume.bone_from_voxel = tiff;
  bone.volume = std::make_shared<const Volume>(std::move(volume));
  bone.centre = new_from_old * bone.centre;
  if (bone.pivot) bone.pivot = new_from_old * *bone.pivot;
  if (bone.bone_from_ct) bone.bone_from_ct = new_from_old * *bone.bone_from_ct;
  if (bone.surface) {
    Mesh surface = *bone.surface;
    for (Vec3& vertex : surface.vertices) vertex = new_from_old * vertex;
    bone.surface = std::make_shared<const Mesh>(std::move(surface));
  }
  world_from_bone = world_from_bone * inverse(new_from_old);
}

}  // namespace bonetrack
