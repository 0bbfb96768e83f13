#include "libtracker/registration/parts.h"

#include <algorithm>

namespace bonetrack {
namespace {

struct Probe {
  std::array<int, 3> voxel{};
  int value = 0;
};

bool same_grid(const Volume& a, const Volume& b) {
  const Mat3 relative = inverse(a.bone_from_voxel.linear) * b.bone_from_voxel.linear;
  return norm(relative[0] - Vec3{1, 0, 0}) + norm(relative[1] - Vec3{0, 1, 0}) +
             norm(relative[2] - Vec3{0, 0, 1}) <
         1e-3;
}

/// Whether nine in ten probes find their value. Nearly every offset fails at the first few.
bool matches(const std::vector<Probe>& probes, const Volume& whole, const std::array<int, 3>& offset,
             double tolerance) {
  std::size_t misses = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const auto& [voxel, value] = probes[i];
    if (std::abs(whole.at(voxel[0] + offset[0], voxel[1] + offset[1], voxel[2] + offset[2]) - value) >
            tolerance &&
        ++misses > 1 + i / 10)
      return false;
  }
  return true;
}

}  // namespace

std::optional<Pose> locate_part(const Bone& part, const Shape& part_shape, const Bone& whole) {
  const Volume& small = *part.volume;
  const Volume& large = *whole.volume;
  if (part.kind == BoneKind::kOpaque || whole.kind == BoneKind::kOpaque || !same_grid(small, large))
    return std::nullopt;

  std::vector<Probe> probes;
  std::array<int, 3> low = small.size;
  std::array<int, 3> high{};
  double spread = 0;
  const Affine voxel_from_bone = inverse(small.bone_from_voxel);
  for (std::size_t i = 0; i < 100; ++i) {
    const Vec3 position = voxel_from_bone * part_shape.points[i * 37 % 100 * part_shape.points.size() / 100];
    Probe probe;
    for (int axis = 0; axis < 3; ++axis) {
      probe.voxel[axis] = static_cast<int>(std::lround(position[axis]));
      low[axis] = std::min(low[axis], probe.voxel[axis]);
      high[axis] = std::max(high[axis], probe.voxel[axis]);
    }
    probe.value = small.at(probe.voxel[0], probe.voxel[1], probe.voxel[2]);
    spread += std::abs(probe.value - part_shape.mean_value) / 100;
    probes.push_back(probe);
  }
  // A bone of even density would fit anywhere in another.
  if (spread < 0.15 * part_shape.mean_value) return std::nullopt;

  for (int z = -low[2]; z + high[2] < large.size[2]; ++z) {
    for (int y = -low[1]; y + high[1] < large.size[1]; ++y) {
      for (int x = -low[0]; x + high[0] < large.size[0]; ++x) {
        if (!matches(probes, large, {x, y, z}, 0.15 * spread)) continue;
        return Pose{.translation = large.bone_from_voxel * Vec3{1.0 * x, 1.0 * y, 1.0 * z} -
                                   small.bone_from_voxel.offset};
      }
    }
  }
  return std::nullopt;
}

}  // namespace bonetrack
