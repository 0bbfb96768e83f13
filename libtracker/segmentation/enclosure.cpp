#include "libtracker/segmentation/enclosure.h"

#include <algorithm>
#include <cmath>

#include "libtracker/segmentation/operations/operations.h"

namespace bonetrack {
namespace {

/// A ray's state is the number of steps that it could still go back and yet hit, or this.
constexpr std::uint8_t kLeft = 255;

struct Rays {
  Mask hits;
  Mask misses;
  Mask states;
};

std::uint8_t state_past(const CutFaces& cut, int axis, int step) {
  return cut[axis][step > 0 ? 1 : 0] ? kLeft : 0;
}

/// Each voxel takes its state from the next one along `step`, which is therefore visited first.
void cast(const Mask& walls, const std::array<int, 3>& step, int reach, const CutFaces& cut, Rays& rays) {
  const auto steps = static_cast<std::uint8_t>(reach / std::hypot(step[0], step[1], step[2]));
  const std::array<int, 3> size = walls.size;
  const int stride = walls.index(step);
  const auto in_order = [&](int axis, int count) { return step[axis] > 0 ? size[axis] - 1 - count : count; };
  for (int line = 0; line < size[1] * size[2]; ++line) {
    const int row = line % size[1];
    const int page = line / size[1];
    const int leaves_by = row == 0 && step[1] != 0 ? 1 : (page == 0 && step[2] != 0 ? 2 : -1);
    int index = walls.index({in_order(0, 0), in_order(1, row), in_order(2, page)});
    for (int column = 0; column < size[0]; ++column, index += step[0] > 0 ? -1 : 1) {
      const int axis = column == 0 && step[0] != 0 ? 0 : leaves_by;
      std::uint8_t state = axis < 0 ? rays.states[index + stride] : state_past(cut, axis, step[axis]);
      state = walls[index] != 0 ? steps : state - static_cast<int>(state != 0 && state != kLeft);
      rays.states[index] = state;
      rays.hits[index] += static_cast<int>(state != 0 && state != kLeft);
      rays.misses[index] += static_cast<int>(state == 0);
    }
  }
}

}  // namespace

Mask enclosed_by(const Mask& walls, int reach, int most_misses, const CutFaces& cut) {
  Rays rays{Mask(walls.size), Mask(walls.size), Mask(walls.size)};
  for (int cell = 0; cell < 27; ++cell) {
    if (cell != 13) cast(walls, {cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1}, reach, cut, rays);
  }
  return mask_of(walls.size, [&](int index) {
    const int hits = rays.hits[index];
    return hits >= 13 && 26 * rays.misses[index] <= most_misses * (hits + rays.misses[index]);
  });
}

Mask closed_from_outside(const Mask& mask, double radius) {
  Mask free = eroded(mask_of(mask.size, [&](int index) { return mask[index] == 0; }), radius);
  {
    // The marrow of a shaft that the scan cuts off reaches a face too, but is far smaller than the outside.
    const Components spaces = components_of(free);
    std::vector<int> on_faces(spaces.sizes.size());
    for (int line = 0; line < mask.size[1] * mask.size[2]; ++line) {
      const int row = line % mask.size[1];
      const int page = line / mask.size[1];
      const bool is_face = row == 0 || row == mask.size[1] - 1 || page == 0 || page == mask.size[2] - 1;
      for (int column = 0; column < mask.size[0]; column += is_face ? 1 : std::max(mask.size[0] - 1, 1))
        ++on_faces[spaces.numbers[line * mask.size[0] + column]];
    }
    on_faces[0] = 0;
    const int most = std::ranges::max(on_faces);
    free = mask_of(mask.size, [&](int index) { return 5 * on_faces[spaces.numbers[index]] > most; });
  }
  Mask closed = dilated(free, radius);
  for (std::uint8_t& value : closed.values) value = value == 0 ? 1 : 0;
  return closed;
}

}  // namespace bonetrack
