#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>

#include "libtracker/mesh/box_tree.h"
#include "libtracker/mesh/wide_tree.h"

namespace bonetrack {

/// How far points lie outside a surface. Threads may share it.
class SignedDistance {
 public:
  struct Nearest {
    double distance = 0;  ///< Negative inside.
    Vec3 outwards{};      ///< The direction in which that grows.
    bool on_rim = false;  ///< Of a hole. A point beside the rim counts as outside.
  };

  /// The surface is oriented, and has at least one triangle.
  explicit SignedDistance(const Mesh& surface);

  /// Empty if the surface is further away than `reach`. `hint` is a triangle that is likely to be near, and
  /// becomes the nearest; any will do.
  [[nodiscard]] std::optional<Nearest> nearest(const Vec3& point, double reach, int& hint) const;
  [[nodiscard]] Nearest nearest(const Vec3& point, int& hint) const {
    return *nearest(point, std::numeric_limits<double>::infinity(), hint);
  }

  /// Those that have one triangle alone.
  [[nodiscard]] int open_edges() const { return open_edges_; }
  [[nodiscard]] const std::shared_ptr<const BoxTree>& tree() const { return tree_; }

 private:
  /// Of a corner or an edge, the sum of the normals around it, weighted by their angles. Baerentzen and
  /// Aanaes (2005) show that this tells inside from outside.
  struct Feature {
    Vec3 normal{};
    int triangles = 0;
    bool on_rim = false;
  };

  std::shared_ptr<const BoxTree> tree_;
  WideTree wide_;
  std::vector<Feature> features_;
  std::vector<std::array<int, 6>> features_of_triangles_;  ///< The corners, then the edge from each.
  int open_edges_ = 0;
};

}  // namespace bonetrack
