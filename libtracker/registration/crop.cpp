#include "libtracker/registration/crop.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr double kLeastFilledShare = 0.15;
/// Lung and fat are 0 too, so a face or two may be empty.
constexpr int kLeastFilledFaces = 5;
/// Of each side.
constexpr double kFadingShare = 0.2;

double filled_share(const Volume& volume, int axis, int place) {
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  int filled = 0;
  std::array<int, 3> at{};
  at[axis] = place;
  for (at[v] = 0; at[v] < volume.size[v]; ++at[v]) {
    for (at[u] = 0; at[u] < volume.size[u]; ++at[u]) filled += volume.at(at[0], at[1], at[2]) > 0 ? 1 : 0;
  }
  return 1.0 * filled / (volume.size[u] * volume.size[v]);
}

double fade_at(int place, int size) {
  double depth = std::min(std::min(place + 0.5, size - place - 0.5) / (kFadingShare * size), 1.0);
  return depth * depth * (3 - 2 * depth);
}

}  // namespace

bool is_raw_crop(const Volume& volume) {
  int faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int place : {0, volume.size[axis] - 1}) faces += filled_share(volume, axis, place) >= kLeastFilledShare ? 1 : 0;
  }
  return faces >= kLeastFilledFaces;
}

Volume faded(Volume crop) {
  for (int page = 0; page < crop.size[2]; ++page) {
    for (int row = 0; row < crop.size[1]; ++row) {
      const double fade = fade_at(page, crop.size[2]) * fade_at(row, crop.size[1]);
      for (int column = 0; column < crop.size[0]; ++column) {
        std::uint16_t& value = crop.voxels[crop.index(column, row, page)];
        value = static_cast<std::uint16_t>(std::max(value - KNOB(FLOOR, 0), 0.0) * fade * fade_at(column, crop.size[0]));
      }
    }
  }
  return crop;
}

}  // namespace bonetrack
