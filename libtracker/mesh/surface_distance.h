#pragma once

#include <memory>

#include "libtracker/geometry/pose.h"
#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// The least distance between two surfaces, in any placement. Threads may share it.
class SurfaceDistance {
 public:
  /// Each has at least one triangle.
  SurfaceDistance(const Mesh& first, const Mesh& second);

  /// 0 where they cross.
  [[nodiscard]] double at(const Pose& first_from_second) const;

 private:
  struct Trees;
  std::shared_ptr<const Trees> trees_;
};

}  // namespace bonetrack
