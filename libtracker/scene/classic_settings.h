#pragma once

#include <cstdint>

namespace bonetrack {

enum class ClassicCost : std::uint8_t { kNcc, kSad };

/// What is reported as the classic cost of a camera that does not see the bone.
inline constexpr double kOutOfViewCost = 9999;

struct SwarmSettings {
  int particles = 100;
  int max_epochs = 1000;
  int max_stalls = 25;
  double low = -3;  ///< Particles start in this range around the guess, in mm and degrees.
  double high = 3;
};

struct ClassicOptions {
  ClassicCost cost = ClassicCost::kNcc;
  bool use_swarm = true;  ///< Without it, the simplex runs alone.
  SwarmSettings swarm{};
  int repeats = 1;  ///< Each starts where the last ended.
  std::uint64_t seed = 1;
};

/// Where the search in a frame begins.
enum class Guess : std::uint8_t {
  kCurrent,      ///< The frame's own key, or else the previous frame's pose.
  kPrevious,     ///< The previous frame's pose.
  kExtrapolate,  ///< The motion of the two previous frames, continued.
  kSpline,       ///< The curve through the keys.
};

}  // namespace bonetrack
