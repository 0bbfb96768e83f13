#pragma once

#include <array>
#include <span>

#include "libtracker/mesh/triangles.h"
#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// A box along a part of a surface. Unlike a sphere, it stays tight around the long thin triangles of CAD.
struct OrientedBox {
  Vec3 centre{};
  Mat3 axes{};  ///< One in each row.
  Vec3 half{};
};

/// The triangles of a surface, which has at least one, in boxes within boxes.
class BoxTree {
 public:
  struct Node {
    OrientedBox box{};
    int triangle = -1;  ///< Of a leaf: its index in the mesh.
    std::array<int, 2> children{};

    [[nodiscard]] bool is_leaf() const { return triangle >= 0; }
  };

  explicit BoxTree(const Mesh& mesh);

  /// Node 0 is the root.
  const Node& operator[](int index) const { return nodes_[index]; }
  [[nodiscard]] const Triangle& triangle(int index) const { return triangles_[index]; }

 private:
  int add(std::span<int> part);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace bonetrack
