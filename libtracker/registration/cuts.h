#pragma once

#include "libtracker/registration/shape.h"

namespace bonetrack {

/// A flat face where the scan or its crop ends a bone. The real bone goes on, so the DRR's edge there is
/// false.
struct CutFace {
  Vec3 centre{};
  Vec3 normal{};
  std::array<Vec3, 2> radii{};  ///< Of the ellipse that the face fills.
  double area_mm2 = 0;
};

/// The largest first; at most two.
std::vector<CutFace> find_cuts(const Bone& bone, const Shape& shape);

}  // namespace bonetrack
