#pragma once

#include <array>
#include <span>
#include <vector>

namespace bonetrack {

inline constexpr std::array<double, 4> kThirdDifference{-1, 3, -3, 1};

/// How stiff a series is: the weight of each of its squared third differences, as in Whittaker's smoother.
struct Stiffness {
  std::vector<double> weights{};  ///< Empty for a series that is too short to tell.
  double validation_error = 0;    ///< How badly samples that are left out are then predicted.
};

/// Cross-validation picks the strength, so a series that is not smooth gets next to none, and it gives way at
/// an abrupt change. The series is evenly sampled, and `weights` are its inverse variances.
Stiffness stiffness_of(std::span<const double> values, std::span<const double> weights);

}  // namespace bonetrack
