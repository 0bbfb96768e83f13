#include "libtracker/mesh/surface_fit.h"

namespace bonetrack {
namespace {

Vec3 middle(const BoundingBox& box) {
  return 0.5 * (box.low + box.high);
}

}  // namespace

SurfaceFit::SurfaceFit(const Volume& volume) : volume_(&volume) {
  for (int page = 0; page < volume.size[2]; ++page) {
    for (int row = 0; row < volume.size[1]; ++row) {
      for (int column = 0; column < volume.size[0]; ++column) {
        if (volume.at(column, row, page) != 0) bone_.include({1.0 * column, 1.0 * row, 1.0 * page});
      }
    }
  }
  // Room for smoothing, another threshold or a layer of cartilage: two voxels, or a part of the bone's width.
  constexpr double kPartOfWidth = 0.05;
  const Vec3 edges = voxel_size(volume);
  const Vec3 sides = diagonal(edges) * (bone_.high - bone_.low);
  for (int axis = 0; axis < 3; ++axis)
    tolerance_[axis] = std::max(2.0, kPartOfWidth * std::min({sides.x, sides.y, sides.z}) / edges[axis]);
}

BoundingBox SurfaceFit::box_of(const Mesh& surface, const Affine& bone_from_surface) const {
  const Affine voxel_from_surface = inverse(volume_->bone_from_voxel) * bone_from_surface;
  BoundingBox box;
  for (const Vec3& vertex : surface.vertices) box.include(voxel_from_surface * vertex);
  return box;
}

bool SurfaceFit::is_near_bone(const Vec3& voxel) const {
  for (const double z : {0.0, -0.5, 0.5, -1.0, 1.0}) {
    for (const double y : {0.0, -0.5, 0.5, -1.0, 1.0}) {
      for (const double x : {0.0, -0.5, 0.5, -1.0, 1.0}) {
        if (sample(*volume_, voxel + diagonal(tolerance_) * Vec3{x, y, z}) > 0) return true;
      }
    }
  }
  return false;
}

bool SurfaceFit::lies_on_bone(const Mesh& surface, const Affine& bone_from_surface) const {
  const BoundingBox box = box_of(surface, bone_from_surface);
  // The whole bone's surface shows even a small translation, which along a shaft leaves most of it on bone.
  bool whole_bone = true;
  bool translated = false;
  for (int axis = 0; axis < 3; ++axis) {
    whole_bone =
        whole_bone && std::abs((box.high - box.low - bone_.high + bone_.low)[axis]) <= 2 * tolerance_[axis];
    translated = translated || std::abs((middle(box) - middle(bone_))[axis]) > tolerance_[axis];
  }
  if (whole_bone && translated) return false;

  constexpr std::size_t kSamples = 2000;
  constexpr double kMost = 0.8;
  const Affine voxel_from_surface = inverse(volume_->bone_from_voxel) * bone_from_surface;
  const BoundingBox around{bone_.low - tolerance_, bone_.high + tolerance_};
  double all = 0;
  double within = 0;
  double near_bone = 0;
  for (std::size_t index = 0; index < surface.vertices.size();
       index += surface.vertices.size() / kSamples + 1) {
    const Vec3 voxel = voxel_from_surface * surface.vertices[index];
    ++all;
    if (!around.holds(voxel)) continue;
    ++within;
    near_bone += is_near_bone(voxel) ? 1 : 0;
  }
  return within > 0 && near_bone >= kMost * within && (within >= kMost * all || box.holds(middle(bone_)));
}

double SurfaceFit::distance(const Mesh& surface, const Affine& bone_from_surface) const {
  return norm(volume_->bone_from_voxel.linear * (middle(box_of(surface, bone_from_surface)) - middle(bone_)));
}

}  // namespace bonetrack
