#include "libtracker/registration/composite.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr int kVoxelsAcross = 96;
constexpr double kFadingShare = 0.3;

/// Shares a mass among the eight voxels around a position.
void spread(std::vector<float>& masses, const Vec3& voxel, double mass) {
  for (int corner = 0; corner < 8; ++corner) {
    double weight = mass;
    std::size_t index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const int place = static_cast<int>(voxel[axis]) + (corner >> axis) % 2;
      weight *= 1 - std::abs(voxel[axis] - place);
      index = index * kVoxelsAcross + place;
    }
    masses[index] += static_cast<float>(weight);
  }
}

/// How far from `middle` the parts' furthest voxel lies.
double reach_of(std::span<const PlacedVolume> parts, const Vec3& middle) {
  double reach = 1e-6;
  for (const auto& [volume, common_from_bone] : parts) {
    const Affine common_from_voxel = to_affine(common_from_bone) * volume->bone_from_voxel;
    for (int page = 0; page < volume->size[2]; ++page) {
      for (int row = 0; row < volume->size[1]; ++row) {
        for (int column = 0; column < volume->size[0]; ++column) {
          if (volume->at(column, row, page) > 0)
            reach =
                std::max(reach, norm(common_from_voxel * Vec3{1.0 * column, 1.0 * row, 1.0 * page} - middle));
        }
      }
    }
  }
  return reach;
}

}  // namespace

Volume composite(std::span<const PlacedVolume> parts, const Vec3& middle, double radius_mm) {
  const double voxel_mm = 2 * std::min(radius_mm, reach_of(parts, middle)) / (kVoxelsAcross - 3);
  const Vec3 half = (kVoxelsAcross - 1) / 2.0 * Vec3{1, 1, 1};
  Volume whole{.size = {kVoxelsAcross, kVoxelsAcross, kVoxelsAcross},
               .bone_from_voxel = {diagonal({voxel_mm, voxel_mm, voxel_mm}), middle - voxel_mm * half}};
  std::vector<float> masses(std::size_t{kVoxelsAcross} * kVoxelsAcross * kVoxelsAcross);
  for (const auto& [volume, common_from_bone] : parts) {
    const Affine whole_from_part =
        inverse(whole.bone_from_voxel) * to_affine(common_from_bone) * volume->bone_from_voxel;
    const double share = std::abs(determinant(whole_from_part.linear));
    // Some thirty samples of each coarse voxel are enough.
    const int stride = std::max(static_cast<int>(std::cbrt(1 / (30 * share))), 1);
    for (int page = 0; page < volume->size[2]; page += stride) {
      for (int row = 0; row < volume->size[1]; row += stride) {
        for (int column = 0; column < volume->size[0]; column += stride) {
          if (volume->at(column, row, page) == 0) continue;
          const Vec3 voxel = whole_from_part * Vec3{1.0 * column, 1.0 * row, 1.0 * page};
          const double fade = std::min((1 - norm(voxel - half) * voxel_mm / radius_mm) / kFadingShare, 1.0);
          if (fade > 0)
            spread(masses, voxel, fade * share * std::pow(stride, 3) * volume->at(column, row, page));
        }
      }
    }
  }
  const float scale = 65535 / (std::ranges::max(masses) + 1e-6F);
  for (const float mass : masses) whole.voxels.push_back(static_cast<std::uint16_t>(scale * mass));
  return whole;
}

}  // namespace bonetrack
