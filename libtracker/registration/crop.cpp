#include "libtracker/registration/crop.h"

#include <algorithm>

#include "libtracker/mesh/material.h"

namespace bonetrack {
namespace {

/// A bone that only touches a face covers a few hundredths of it.
constexpr double kFilledShare = 0.15;
constexpr int kLeastFilledFaces = 4;
/// Of each edge of the box, at each of its ends.
constexpr double kFadedShare = 0.125;

double filled_share(const Volume& volume, int axis, int layer) {
  const int across = (axis + 1) % 3;
  const int down = (axis + 2) % 3;
  double filled = 0;
  std::array<int, 3> at{};
  at[axis] = layer;
  for (at[down] = 0; at[down] < volume.size[down]; ++at[down]) {
    for (at[across] = 0; at[across] < volume.size[across]; ++at[across])
      filled += volume.at(at[0], at[1], at[2]) > 0 ? 1 : 0;
  }
  return filled / volume.size[across] / volume.size[down];
}

std::vector<double> fade_along(int length) {
  std::vector<double> weights;
  for (int i = 0; i < length; ++i) {
    double in = std::min((std::min(i, length - 1 - i) + 0.5) / (kFadedShare * length), 1.0);
    weights.push_back(in * in * (3 - 2 * in));
  }
  return weights;
}

}  // namespace

bool is_raw_crop(const Bone& bone) {
  if (bone.kind != BoneKind::kDensity || bone.scan) return false;
  const Volume& volume = *bone.volume;
  int faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int layer : {0, volume.size[axis] - 1})
      faces += filled_share(volume, axis, layer) > kFilledShare ? 1 : 0;
  }
  return faces >= kLeastFilledFaces && !is_mask(volume);
}

Volume faded_at_faces(Volume volume) {
  const std::array weights{fade_along(volume.size[0]), fade_along(volume.size[1]),
                           fade_along(volume.size[2])};
  auto value = volume.voxels.begin();
  for (const double of_page : weights[2]) {
    for (const double of_row : weights[1]) {
      for (const double of_column : weights[0]) {
        *value = static_cast<std::uint16_t>(std::ceil(*value * of_page * of_row * of_column));
        ++value;
      }
    }
  }
  return volume;
}

}  // namespace bonetrack
