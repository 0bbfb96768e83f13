#include "libtracker/mesh/cavities.h"

#include <cstddef>
#include <utility>

namespace bonetrack {

std::vector<bool> with_cavities_filled(const std::vector<bool>& solid, const std::array<int, 3>& size) {
  const std::array<std::ptrdiff_t, 3> strides{1, size[0], std::ptrdiff_t{size[0]} * size[1]};
  std::vector<bool> filled(solid.size(), true);
  std::vector<std::ptrdiff_t> front;
  const auto reach = [&](std::ptrdiff_t cell) {
    if (cell < 0 || cell >= std::ssize(solid) || solid[cell] || !filled[cell]) return;
    filled[cell] = false;
    front.push_back(cell);
  };
  for (int axis = 0; axis < 3; ++axis) {
    const int across = (axis + 1) % 3;
    const int down = (axis + 2) % 3;
    for (int v = 0; v < size[down]; ++v) {
      for (int u = 0; u < size[across]; ++u) {
        for (const int layer : {0, size[axis] - 1})
          reach(layer * strides[axis] + u * strides[across] + v * strides[down]);
      }
    }
  }
  while (!front.empty()) {
    // A step off one face of the grid lands on another, which has been reached already.
    for (const std::ptrdiff_t cell : std::exchange(front, {})) {
      for (const std::ptrdiff_t stride : strides) {
        reach(cell - stride);
        reach(cell + stride);
      }
    }
  }
  return filled;
}

}  // namespace bonetrack
