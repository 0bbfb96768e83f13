#include "libtracker/estimation/smoother.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "libtracker/base/statistics.h"
#include "libtracker/estimation/band_matrix.h"

namespace bonetrack {
namespace {

constexpr int kBand = kThirdDifference.size();
constexpr int kShortest = 8;
constexpr int kFolds = 4;

/// Minimises sum weights (x - values)^2 + sum penalty (third difference of x)^2.
std::vector<double> solve(std::span<const double> values, std::span<const double> weights,
                          std::span<const double> penalty) {
  const int count = static_cast<int>(values.size());
  BandMatrix matrix(count, kBand - 1);
  std::vector<double> x(count);
  for (int i = 0; i < count; ++i) {
    matrix.at(i, i) += weights[i];
    x[i] = weights[i] * values[i];
    for (int a = 0; a < kBand && i + kBand <= count; ++a) {
      for (int b = a; b < kBand; ++b)
        matrix.at(i + a, i + b) += penalty[i] * kThirdDifference[a] * kThirdDifference[b];
    }
  }
  matrix.factorise();
  matrix.solve(x);
  return x;
}

/// Lets go of the differences that stand far out from the rest of `series`.
std::vector<double> giving_way(std::span<const double> series) {
  std::vector<double> sizes(series.size() - kBand + 1);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    sizes[i] =
        std::abs(std::inner_product(kThirdDifference.begin(), kThirdDifference.end(), &series[i], 0.0));
  }
  const double large = 8 * median(sizes, QuantileMethod::kHigher) + 1e-12;
  for (double& size : sizes) size = 1 / (1 + std::pow(size / large, 6));
  return sizes;
}

/// How badly samples that are left out are predicted.
double validation_error(std::span<const double> values, std::span<const double> weights,
                        std::span<const double> penalty) {
  double error = 0;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    std::vector<double> kept(weights.begin(), weights.end());
    for (std::size_t i = fold; i < kept.size(); i += kFolds) kept[i] *= 1e-9;
    const std::vector<double> fitted = solve(values, kept, penalty);
    for (std::size_t i = fold; i < kept.size(); i += kFolds) {
      if (i > 0 && i + 1 < kept.size()) error += std::sqrt(weights[i]) * std::abs(fitted[i] - values[i]);
    }
  }
  return error;
}

}  // namespace

Stiffness stiffness_of(std::span<const double> values, std::span<const double> weights) {
  if (values.size() < kShortest) return {};
  const double usual_weight = median<double>({weights.begin(), weights.end()}, QuantileMethod::kHigher);
  const std::vector<double> shares = giving_way(values);
  Stiffness best{.validation_error = 1e300};
  for (int power = -5; power <= 7; ++power) {
    std::vector<double> penalty = shares;
    for (double& one : penalty) one *= usual_weight * std::pow(4.0, power);
    const double error = validation_error(values, weights, penalty);
    if (error < best.validation_error) best = {std::move(penalty), error};
  }
  return best;
}

}  // namespace bonetrack
