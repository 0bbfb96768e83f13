#include "libtracker/mesh/depth_field.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr double kStepsPerMm = 200;
constexpr std::size_t kSurfacePoints = 3000;

/// Calls `body` with the position and the index of each voxel, in order or backwards.
template <class Body>
void for_each_voxel(const Volume& volume, bool backwards, Body body) {
  const std::size_t count = volume.voxels.size();
  for (std::size_t n = 0; n < count; ++n) {
    const std::size_t index = backwards ? count - 1 - n : n;
    const std::size_t line = index / volume.size[0];
    body(std::array{static_cast<int>(index % volume.size[0]), static_cast<int>(line % volume.size[1]),
                    static_cast<int>(line / volume.size[1])},
         index);
  }
}

}  // namespace

DepthField::DepthField(const Volume& volume)
    : depths_(volume), voxel_from_bone_(inverse(volume.bone_from_voxel)) {
  // A chamfer distance: two passes, each over the thirteen neighbours that it has already passed.
  std::array<std::pair<std::array<int, 3>, int>, 13> neighbours{};
  for (int i = 0; i < 13; ++i) {
    const std::array step{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
    neighbours[i] = {step,
                     static_cast<int>(kStepsPerMm * norm(volume.bone_from_voxel.linear *
                                                         Vec3{1.0 * step[0], 1.0 * step[1], 1.0 * step[2]}))};
  }
  for (std::uint16_t& value : depths_.voxels) value = value > 0 ? 65535 : 0;
  for (const int sign : {1, -1}) {
    for_each_voxel(depths_, sign < 0, [&](const std::array<int, 3>& at, std::size_t index) {
      int depth = depths_.voxels[index];
      for (std::size_t i = 0; depth > 0 && i < neighbours.size(); ++i) {
        const auto& [step, length] = neighbours[i];
        const int x = at[0] + sign * step[0];
        const int y = at[1] + sign * step[1];
        const int z = at[2] + sign * step[2];
        const bool inside =
            x >= 0 && y >= 0 && z >= 0 && x < volume.size[0] && y < volume.size[1] && z < volume.size[2];
        depth = std::min(depth, length + (inside ? depths_.at(x, y, z) : 0));
      }
      depths_.voxels[index] = static_cast<std::uint16_t>(depth);
    });
  }

  const Vec3 voxel = voxel_size(volume);
  const double skin = kStepsPerMm * std::max({voxel.x, voxel.y, voxel.z});
  std::vector<Vec3> all;
  for_each_voxel(depths_, false, [&](const std::array<int, 3>& at, std::size_t index) {
    if (depths_.voxels[index] > 0 && depths_.voxels[index] <= skin)
      all.push_back(volume.bone_from_voxel * Vec3{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]});
  });
  for (std::size_t i = 0; i < std::min(all.size(), kSurfacePoints); ++i)
    surface_.push_back(all[i * all.size() / std::min(all.size(), kSurfacePoints)]);
}

double DepthField::depth(const Vec3& point) const {
  return sample(depths_, voxel_from_bone_ * point) / kStepsPerMm;
}

double DepthField::depth_of_voxel(std::size_t index) const {
  return depths_.voxels[index] / kStepsPerMm;
}

Vec3 DepthField::slope(const Vec3& point) const {
  const double step_mm = norm(voxel_size(depths_)) / 2;
  Vec3 result{};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 step = step_mm * Mat3{}[axis];
    result[axis] = (depth(point + step) - depth(point - step)) / (2 * step_mm);
  }
  return result;
}

}  // namespace bonetrack
