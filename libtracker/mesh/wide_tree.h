#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "libtracker/mesh/box_tree.h"

namespace bonetrack {

/// A box tree with eight boxes to a node, laid out so that vector instructions test a point against them all.
class WideTree {
 public:
  static constexpr int kWidth = 8;
  using Lanes = std::array<float, kWidth>;

  struct Node {
    /// For each of a box's axes: its direction, the middle along it, and half the extent.
    std::array<std::array<Lanes, 5>, 3> slabs{};
    /// Another node if it is above 0, and else minus a triangle. A lane with no box is infinitely far away.
    std::array<int, kWidth> children{};

    /// Never more than the true ones.
    [[nodiscard]] Lanes squared_gaps(const std::array<float, 3>& place) const {
      Lanes sums{};
      const auto squared_gap = [place](const std::array<Lanes, 5>& slab, int lane) {
        const auto& [x, y, z, middle, half] = slab;
        const float past =
            std::abs(x[lane] * place[0] + y[lane] * place[1] + z[lane] * place[2] - middle[lane]) -
            half[lane];
        return (past + std::abs(past)) * (past + std::abs(past));
      };
      for (int lane = 0; lane < kWidth; ++lane)
        sums[lane] =
            0.25F * (squared_gap(slabs[0], lane) + squared_gap(slabs[1], lane) + squared_gap(slabs[2], lane));
      return sums;
    }
  };

  explicit WideTree(const BoxTree& tree);

  /// Node 0 is the root.
  const Node& operator[](int index) const { return nodes_[index]; }
  /// From the surface's middle, so that single precision is enough.
  [[nodiscard]] std::array<float, 3> place_of(const Vec3& point) const {
    const Vec3 place = point - origin_;
    return {static_cast<float>(place.x), static_cast<float>(place.y), static_cast<float>(place.z)};
  }

 private:
  int add(const BoxTree& tree, int top, int levels);

  Vec3 origin_;
  double rounding_mm_;
  std::vector<Node> nodes_;
};

}  // namespace bonetrack
