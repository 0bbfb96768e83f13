#pragma once

#include <limits>
#include <memory>

#include "libtracker/geometry/pose.h"
#include "libtracker/mesh/box_tree.h"

namespace bonetrack {

/// The least distance between two surfaces, in any placement. Threads may share it.
class SurfaceDistance {
 public:
  /// Each has at least one triangle.
  SurfaceDistance(const Mesh& first, const Mesh& second);
  SurfaceDistance(const Mesh& first, std::shared_ptr<const BoxTree> second);

  /// 0 where they cross. It is found sooner if it is known to be `at_most` something, and if it may be too
  /// great by `slack`.
  [[nodiscard]] double at(const Pose& first_from_second,
                          double at_most = std::numeric_limits<double>::infinity(), double slack = 0) const;

 private:
  std::shared_ptr<const BoxTree> first_;
  std::shared_ptr<const BoxTree> second_;
};

}  // namespace bonetrack
