#pragma once

#include <span>
#include <vector>

namespace bonetrack {

/// Smooths an evenly sampled series by penalising its third differences (Whittaker's smoother).
/// Cross-validation picks the strength, so a series that is not smooth comes back as it is, and the penalty
/// gives way at an abrupt change. `weights` are the inverse variances, up to a common factor.
std::vector<double> smooth_series(std::span<const double> values, std::span<const double> weights);

}  // namespace bonetrack
