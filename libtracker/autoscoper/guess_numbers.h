#pragma once

#include <array>

#include "libtracker/autoscoper/guess.h"

namespace bonetrack {

/// The start for a frame by the number, 0 to 3, that batch files and the socket protocol give the guess.
inline std::optional<Pose> autoscoper_guess(const Track& track, int frame, int step, int number,
                                            const Vec3& centre) {
  constexpr std::array kGuesses{Guess::kSpline, Guess::kPrevious, Guess::kExtrapolate, Guess::kSpline};
  return guess_pose(track, frame, step, kGuesses.at(number), centre);
}

}  // namespace bonetrack
