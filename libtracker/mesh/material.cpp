#include "libtracker/mesh/material.h"

#include <algorithm>

#include "libtracker/mesh/cavities.h"
#include "libtracker/mesh/depth_field.h"

namespace bonetrack {
namespace {

/// The cortex's thickness over the mean depth of the solid's points, which is a sixth of a shaft's width.
constexpr double kCortexOfMeanDepth = 0.6;
constexpr double kMarrowDensity = 0.15;
/// About a cortex's Hounsfield units, for which the classic filters are set.
constexpr double kCortexValue = 1500;

/// Holes in a surface leave voids in its solid, as a label's marrow may have. Each would get a cortex of its
/// own.
Volume without_voids(Volume volume) {
  std::vector<bool> solid(volume.voxels.size());
  for (std::size_t index = 0; index < solid.size(); ++index) solid[index] = volume.voxels[index] > 0;
  const std::vector<bool> filled = with_cavities_filled(solid, volume.size);
  const std::uint16_t full = std::ranges::max(volume.voxels);
  for (std::size_t index = 0; index < solid.size(); ++index) {
    if (filled[index] && !solid[index]) volume.voxels[index] = full;
  }
  return volume;
}

}  // namespace

bool is_mask(const Volume& volume) {
  const auto first = std::ranges::find_if(volume.voxels, [](std::uint16_t value) { return value > 0; });
  return first != volume.voxels.end() && std::all_of(first, volume.voxels.end(), [&](std::uint16_t value) {
           return value == 0 || value == *first;
         });
}

Bone as_natural_bone(Bone solid) {
  Volume volume = without_voids(*solid.volume);
  const DepthField field(volume);
  const double full = std::ranges::max(volume.voxels);
  const Vec3 edges = voxel_size(volume);
  const double voxel_mm = std::min({edges.x, edges.y, edges.z});
  double depths = 0;
  double count = 0;
  for (std::size_t index = 0; index < volume.voxels.size(); ++index) {
    depths += field.depth_of_voxel(index);
    count += volume.voxels[index] > 0 ? 1 : 0;
  }
  const double cortex_mm = kCortexOfMeanDepth * depths / count;
  for (std::size_t index = 0; index < volume.voxels.size(); ++index) {
    if (volume.voxels[index] == 0) continue;
    const double in_cortex = std::clamp((cortex_mm - field.depth_of_voxel(index)) / voxel_mm + 1.5, 0.0, 1.0);
    volume.voxels[index] = static_cast<std::uint16_t>(
        std::ceil(kCortexValue * volume.voxels[index] / full * std::lerp(kMarrowDensity, 1.0, in_cortex)));
  }
  volume.full_scale = 65535;
  solid.volume = std::make_shared<const Volume>(std::move(volume));
  solid.kind = BoneKind::kDensity;
  solid.has_guessed_densities = true;
  solid.is_material_open = false;
  return solid;
}

Bone as_metal(Bone solid) {
  if (solid.kind != BoneKind::kOpaque) {
    Volume volume = *solid.volume;
    for (std::uint16_t& value : volume.voxels)
      value = static_cast<std::uint16_t>(value > 0 ? volume.full_scale : 0);
    solid.volume = std::make_shared<const Volume>(std::move(volume));
  }
  solid.kind = BoneKind::kOpaque;
  solid.is_material_open = false;
  return solid;
}

}  // namespace bonetrack
