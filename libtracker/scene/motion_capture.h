// What a C3D holds, on the trial's clock and in its world.
#pragma once

#include <array>

#include "libtracker/geometry/vector.h"
#include "libtracker/scene/events.h"
#include "libtracker/scene/signal.h"

namespace bonetrack {

/// x, y and z.
using VectorSignal = std::array<Signal, 3>;

/// NaN where it has no value.
inline Vec3 value_at(const VectorSignal& vector, double frame) {
  return {vector[0].at(frame), vector[1].at(frame), vector[2].at(frame)};
}

struct Marker {
  std::string name{};
  VectorSignal position{};
};

struct ForcePlate {
  std::string name{};
  std::array<Vec3, 4> corners{};
  VectorSignal force{};
  Signal normal_force{};              ///< Its size across the plate, however the world's axes lie.
  VectorSignal centre_of_pressure{};  ///< NaN under a load that is too small to tell it.
};

struct MotionCapture {
  std::vector<Marker> markers{};
  std::vector<ForcePlate> plates{};
  std::vector<Signal> channels{};  ///< The analog ones that are no plate's.
  Events events{};
};

}  // namespace bonetrack
