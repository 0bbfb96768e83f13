#pragma once

#include <cstdint>

#include "libtracker/base/random.h"
#include "libtracker/geometry/vector.h"

namespace bonetrack::synthetic {

/// Each use of the seed has a stream of its own, so that switching one disturbance leaves the others as they
/// were.
enum class Stream : std::uint8_t {
  kShape,
  kMotion,
  kUnlisted,
  kBeads,
  kScan,
  kNoiseTable,
  kNoise,
  kFlicker,
  kFlesh,
  kRig,
  kCalibration
};

inline Random random_for(std::uint64_t seed, Stream stream, std::uint64_t index = 0) {
  return Random(seed, index << 8U | static_cast<std::uint8_t>(stream));
}

inline Vec3 random_vector(Random& random) {
  return {random.normal(), random.normal(), random.normal()};
}

}  // namespace bonetrack::synthetic
