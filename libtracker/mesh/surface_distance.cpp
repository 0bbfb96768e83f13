#include "libtracker/mesh/surface_distance.h"

#include <algorithm>
#include <span>

#include "libtracker/geometry/algebra.h"
#include "libtracker/mesh/bounding_box.h"
#include "libtracker/mesh/triangles.h"

namespace bonetrack {
namespace {

/// A box along a part of a surface. Unlike a sphere, it stays tight around the long thin triangles of CAD.
struct Box {
  Vec3 centre{};
  Mat3 axes{};  ///< One in each row.
  Vec3 half{};
};

Box box_around(std::span<const Triangle> part) {
  std::vector<Vec3> corners;
  for (const Triangle& triangle : part) corners.insert(corners.end(), triangle.begin(), triangle.end());
  const Mat3 axes = principal_axes(spread_of(corners).covariance).axes;
  BoundingBox extent;
  for (const Vec3& corner : corners) extent.include(axes * corner);
  return {transposed(axes) * (0.5 * (extent.low + extent.high)), axes, 0.5 * (extent.high - extent.low)};
}

/// No more than the distance between the boxes: that from `a` to the box along its axes that holds `b`.
double gap(const Box& a, const Box& b) {
  Vec3 gaps;
  for (int i = 0; i < 3; ++i) {
    double apart = std::abs(dot(a.axes[i], b.centre - a.centre)) - a.half[i];
    for (int j = 0; j < 3; ++j) apart -= std::abs(dot(a.axes[i], b.axes[j])) * b.half[j];
    gaps[i] = std::max(apart, 0.0);
  }
  return norm(gaps);
}

class BoxTree {
 public:
  struct Node {
    Box box{};
    const Triangle* triangle = nullptr;  ///< Of a leaf.
    std::array<int, 2> children{};
  };

  explicit BoxTree(const Mesh& mesh) {
    for (const auto& [a, b, c] : mesh.triangles)
      triangles_.push_back({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
    add(triangles_);
  }
  BoxTree(const BoxTree&) = delete;
  BoxTree& operator=(const BoxTree&) = delete;

  /// Node 0 is the root.
  const Node& operator[](int index) const { return nodes_[index]; }

 private:
  int add(std::span<Triangle> part) {
    const Box box = box_around(part);
    const int index = static_cast<int>(nodes_.size());
    nodes_.push_back({.box = box, .triangle = part.size() == 1 ? part.data() : nullptr});
    if (part.size() == 1) return index;
    const auto half = std::ssize(part) / 2;
    std::ranges::nth_element(part, part.begin() + half, {},
                             [&](const Triangle& t) { return dot(box.axes[0], t[0] + t[1] + t[2]); });
    const std::array children{add(part.first(half)), add(part.subspan(half))};
    nodes_[index].children = children;
    return index;
  }

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

struct Search {
  const BoxTree& first;
  const BoxTree& second;
  Pose first_from_second;
  double least = BoundingBox::kFar;

  [[nodiscard]] double bound(const std::array<int, 2>& pair) const {
    const Box& a = first[pair[0]].box;
    const Box& b = second[pair[1]].box;
    const Box placed{first_from_second * b.centre, b.axes * transposed(first_from_second.rotation), b.half};
    return std::max(gap(a, placed), gap(placed, a));
  }

  void visit(const std::array<int, 2>& pair) {
    const BoxTree::Node& a = first[pair[0]];
    const BoxTree::Node& b = second[pair[1]];
    if (a.triangle != nullptr && b.triangle != nullptr) {
      Triangle placed = *b.triangle;
      for (Vec3& corner : placed) corner = first_from_second * corner;
      least = std::min(least, triangle_distance(*a.triangle, placed));
      return;
    }
    const bool larger = a.box.half[0] > b.box.half[0];
    const int side = a.triangle == nullptr && (b.triangle != nullptr || larger) ? 0 : 1;
    std::array<std::array<int, 2>, 2> pairs{pair, pair};
    for (const int i : {0, 1}) pairs[i][side] = (side == 0 ? a : b).children[i];
    const std::array bounds{bound(pairs[0]), bound(pairs[1])};
    const int nearer = bounds[1] < bounds[0] ? 1 : 0;
    for (const int i : {nearer, 1 - nearer}) {
      if (least > 0 && bounds[i] < least) visit(pairs[i]);
    }
  }
};

}  // namespace

struct SurfaceDistance::Trees {
  BoxTree first;
  BoxTree second;
};

SurfaceDistance::SurfaceDistance(const Mesh& first, const Mesh& second)
    : trees_(new Trees{BoxTree(first), BoxTree(second)}) {}

double SurfaceDistance::at(const Pose& first_from_second) const {
  Search search{trees_->first, trees_->second, first_from_second};
  search.visit({0, 0});
  return search.least;
}

}  // namespace bonetrack
