#include "libtracker/mesh/surface_distance.h"

#include <algorithm>

namespace bonetrack {
namespace {

/// No more than the distance between the boxes: that from `a` to the box along its axes that holds `b`.
double gap(const OrientedBox& a, const OrientedBox& b) {
  Vec3 gaps;
  for (int i = 0; i < 3; ++i) {
    double apart = std::abs(dot(a.axes[i], b.centre - a.centre)) - a.half[i];
    for (int j = 0; j < 3; ++j) apart -= std::abs(dot(a.axes[i], b.axes[j])) * b.half[j];
    gaps[i] = std::max(apart, 0.0);
  }
  return norm(gaps);
}

struct Search {
  const BoxTree& first;
  const BoxTree& second;
  Pose first_from_second;
  double least;
  double slack;

  [[nodiscard]] double bound(const std::array<int, 2>& pair) const {
    const OrientedBox& a = first[pair[0]].box;
    const OrientedBox& b = second[pair[1]].box;
    const OrientedBox placed{first_from_second * b.centre, b.axes * transposed(first_from_second.rotation),
                             b.half};
    return std::max(gap(a, placed), gap(placed, a));
  }

  void visit(const std::array<int, 2>& pair) {
    const BoxTree::Node& a = first[pair[0]];
    const BoxTree::Node& b = second[pair[1]];
    if (a.is_leaf() && b.is_leaf()) {
      Triangle placed = second.triangle(b.triangle);
      for (Vec3& corner : placed) corner = first_from_second * corner;
      least = std::min(least, triangle_distance(first.triangle(a.triangle), placed));
      return;
    }
    const bool larger = a.box.half[0] > b.box.half[0];
    const int side = !a.is_leaf() && (b.is_leaf() || larger) ? 0 : 1;
    std::array<std::array<int, 2>, 2> pairs{pair, pair};
    for (const int i : {0, 1}) pairs[i][side] = (side == 0 ? a : b).children[i];
    const std::array bounds{bound(pairs[0]), bound(pairs[1])};
    const int nearer = bounds[1] < bounds[0] ? 1 : 0;
    for (const int i : {nearer, 1 - nearer}) {
      if (bounds[i] < least - slack) visit(pairs[i]);
    }
  }
};

}  // namespace

SurfaceDistance::SurfaceDistance(const Mesh& first, const Mesh& second)
    : SurfaceDistance(first, std::make_shared<const BoxTree>(second)) {}

SurfaceDistance::SurfaceDistance(const Mesh& first, std::shared_ptr<const BoxTree> second)
    : first_(std::make_shared<const BoxTree>(first)), second_(std::move(second)) {}

double SurfaceDistance::at(const Pose& first_from_second, double at_most, double slack) const {
  Search search{*first_, *second_, first_from_second, at_most, slack};
  search.visit({0, 0});
  return search.least;
}

}  // namespace bonetrack
