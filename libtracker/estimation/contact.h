#pragma once

#include "libtracker/estimation/image_terms.h"
#include "libtracker/mesh/depth_field.h"

namespace bonetrack {

struct ContactTerm {
  double cost = 0;
  Twist pull = Twist::Zero();
  TwistMatrix information = TwistMatrix::Zero();
};

/// A penalty on bones that pass through each other. It is soft, so it only moves a bone in directions that
/// the images leave open: even marker-based poses of neighbouring bones overlap by about a voxel.
class Contact {
 public:
  /// `skeleton` must outlive it.
  explicit Contact(const Skeleton& skeleton);

  /// The mean squared overlap of one piece's surface with each other piece.
  [[nodiscard]] ContactTerm term(const Trajectories& trajectories, int piece, int frame) const;

 private:
  const Skeleton* skeleton_;
  std::map<int, DepthField> fields_;
};

}  // namespace bonetrack
