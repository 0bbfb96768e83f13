#include "libtracker/mesh/wide_tree.h"

#include <limits>
#include <utility>

namespace bonetrack {

WideTree::WideTree(const BoxTree& tree)
    : origin_(tree[0].box.centre), rounding_mm_(2e-6 * norm(tree[0].box.half)) {
  int depth = 0;
  for (int node = 0; !tree[node].is_leaf(); node = tree[node].children[1]) ++depth;
  // The root takes the odd levels, so that the many nodes at the bottom are full.
  add(tree, 0, (depth + 2) % 3 + 1);
}

int WideTree::add(const BoxTree& tree, int top, int levels) {
  std::vector<int> parts{top};
  for (int level = 0; level < levels; ++level) {
    for (const int part : std::exchange(parts, {})) {
      const BoxTree::Node& node = tree[part];
      parts.push_back(node.is_leaf() ? part : node.children[0]);
      if (!node.is_leaf()) parts.push_back(node.children[1]);
    }
  }
  const int index = static_cast<int>(nodes_.size());
  nodes_.emplace_back();
  Node node;
  node.slabs[0][3].fill(std::numeric_limits<float>::infinity());
  for (int lane = 0; lane < std::ssize(parts); ++lane) {
    const BoxTree::Node& part = tree[parts[lane]];
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3& direction = part.box.axes[axis];
      const std::array values{direction.x, direction.y, direction.z,
                              dot(direction, part.box.centre - origin_), part.box.half[axis] + rounding_mm_};
      for (std::size_t at = 0; at < values.size(); ++at)
        node.slabs[axis][at][lane] = static_cast<float>(values[at]);
    }
    node.children[lane] = part.is_leaf() ? -part.triangle : add(tree, parts[lane], 3);
  }
  nodes_[index] = node;
  return index;
}

}  // namespace bonetrack
