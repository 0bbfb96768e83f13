#pragma once

#include <functional>

#include "libtracker/registration/descent.h"

namespace bonetrack {

/// When two poses of a bone are one.
struct Spacing {
  Vec3 centre{};
  const Shape* shape = nullptr;
  double apart_mm = 0;
};

/// The `count` best peaks of a global search. A shaft matches in many places and rolls, so neighbours of a
/// better one give way to other places. `pose_of` takes a peak's index, on several threads.
std::vector<Candidate> candidates_among(std::span<const kernels::SearchPeak> peaks,
                                        const std::function<Pose(int)>& pose_of, const Spacing& spacing,
                                        std::size_t count);

}  // namespace bonetrack
