#include "libtracker/mesh/box_tree.h"

#include <algorithm>
#include <numeric>

#include "libtracker/geometry/algebra.h"
#include "libtracker/mesh/bounding_box.h"

namespace bonetrack {
namespace {

OrientedBox box_around(const std::vector<Triangle>& triangles, std::span<const int> part) {
  std::vector<Vec3> corners;
  for (const int index : part)
    corners.insert(corners.end(), triangles[index].begin(), triangles[index].end());
  const Mat3 axes = principal_axes(spread_of(corners).covariance).axes;
  BoundingBox extent;
  for (const Vec3& corner : corners) extent.include(axes * corner);
  return {transposed(axes) * (0.5 * (extent.low + extent.high)), axes, 0.5 * (extent.high - extent.low)};
}

}  // namespace

BoxTree::BoxTree(const Mesh& mesh) {
  for (const auto& [a, b, c] : mesh.triangles)
    triangles_.push_back({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
  std::vector<int> all(triangles_.size());
  std::iota(all.begin(), all.end(), 0);
  nodes_.reserve(2 * all.size());
  add(all);
}

int BoxTree::add(std::span<int> part) {
  const OrientedBox box = box_around(triangles_, part);
  const int index = static_cast<int>(nodes_.size());
  nodes_.push_back({.box = box, .triangle = part.size() == 1 ? part.front() : -1});
  if (part.size() == 1) return index;
  const auto half = std::ssize(part) / 2;
  std::ranges::nth_element(part, part.begin() + half, {}, [&](int one) {
    return dot(box.axes[0], triangles_[one][0] + triangles_[one][1] + triangles_[one][2]);
  });
  const std::array children{add(part.first(half)), add(part.subspan(half))};
  nodes_[index].children = children;
  return index;
}

}  // namespace bonetrack
