#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bonetrack {

inline std::array<int, 3> place_in(const std::array<int, 3>& size, int index) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

/// A value for each of fewer than 2^31 voxels. The column varies fastest.
template <class Value>
struct Grid {
  Grid() = default;
  explicit Grid(const std::array<int, 3>& sides, Value fill = {})
      : size(sides), values(static_cast<std::size_t>(sides[0]) * sides[1] * sides[2], fill) {}

  std::array<int, 3> size{};
  std::vector<Value> values{};

  [[nodiscard]] int count() const { return static_cast<int>(values.size()); }
  [[nodiscard]] int index(const std::array<int, 3>& at) const {
    return (at[2] * size[1] + at[1]) * size[0] + at[0];
  }
  [[nodiscard]] std::array<int, 3> place(int index) const { return place_in(size, index); }
  [[nodiscard]] std::array<int, 3> strides() const { return {1, size[0], size[0] * size[1]}; }
  Value& operator[](int index) { return values[index]; }
  const Value& operator[](int index) const { return values[index]; }
};

/// 1 inside and 0 outside.
using Mask = Grid<std::uint8_t>;

/// A grid of `value_at(index)`.
template <class Value, class Function>
Grid<Value> grid_of(const std::array<int, 3>& size, const Function& value_at) {
  Grid<Value> grid(size);
  for (int index = 0; index < grid.count(); ++index) grid[index] = static_cast<Value>(value_at(index));
  return grid;
}

template <class Function>
Mask mask_of(const std::array<int, 3>& size, const Function& is_inside) {
  return grid_of<std::uint8_t>(size, is_inside);
}

}  // namespace bonetrack
