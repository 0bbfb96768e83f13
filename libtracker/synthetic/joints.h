#pragma once

#include <vector>

#include "libtracker/base/random.h"
#include "libtracker/synthetic/skeleton.h"

namespace bonetrack::synthetic {

/// A smooth, bounded path that does not repeat: on each axis a sine of its own frequency, near 1, and phase.
struct Sway {
  Mat3 axes{};  ///< In rows.
  Vec3 amplitude{};
  Vec3 frequency{};
  Vec3 phase{};

  [[nodiscard]] Vec3 at(double time) const;
};

Sway random_sway(const Mat3& axes, const Vec3& amplitude, Random& random);

/// The motion of each bone against its parent, narrowed until no bone enters another.
class Joints {
 public:
  /// The skeleton must outlive this.
  Joints(const Skeleton& skeleton, Random& random);

  /// Each member's move from rest, with the base still.
  [[nodiscard]] std::vector<Pose> at(double time) const;

 private:
  struct Joint {
    Sway rotation_radians{};
    Sway slide_mm{};
    double range = 1;
  };
  [[nodiscard]] bool collide(int a, int b) const;
  void narrow_between(int a, int b);

  const Skeleton* skeleton_;
  std::vector<Joint> joints_;
};

}  // namespace bonetrack::synthetic
