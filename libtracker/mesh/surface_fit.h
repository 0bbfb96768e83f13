#pragma once

#include "libtracker/geometry/pose.h"
#include "libtracker/mesh/bounding_box.h"
#include "libtracker/scene/mesh.h"
#include "libtracker/scene/volume.h"

namespace bonetrack {

/// Whether surfaces belong where a volume has its bone. One may be of a part of the bone, or of more of it
/// than the volume holds.
class SurfaceFit {
 public:
  /// The volume must outlive this.
  explicit SurfaceFit(const Volume& volume);

  [[nodiscard]] bool lies_on_bone(const Mesh& surface, const Affine& bone_from_surface) const;
  /// Between the middles of the two, in mm.
  [[nodiscard]] double distance(const Mesh& surface, const Affine& bone_from_surface) const;

 private:
  /// In voxel coordinates, as the members are.
  [[nodiscard]] BoundingBox box_of(const Mesh& surface, const Affine& bone_from_surface) const;
  [[nodiscard]] bool is_near_bone(const Vec3& voxel) const;

  const Volume* volume_;
  BoundingBox bone_;
  Vec3 tolerance_;
};

}  // namespace bonetrack
