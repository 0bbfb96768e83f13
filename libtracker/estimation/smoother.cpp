#include "libtracker/estimation/smoother.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "libtracker/base/statistics.h"

namespace bonetrack {
namespace {

constexpr int kBand = 4;
constexpr std::array<double, kBand> kThirdDifference{-1, 3, -3, 1};
constexpr int kShortest = 8;
constexpr int kFolds = 4;

/// Minimises sum weights (x - values)^2 + sum penalty (third difference of x)^2, by banded elimination.
std::vector<double> solve(std::span<const double> values, std::span<const double> weights,
                          std::span<const double> penalty) {
  const int count = static_cast<int>(values.size());
  std::vector<std::array<double, kBand>> upper(count);
  std::vector<double> x(count);
  for (int i = 0; i < count; ++i) {
    upper[i][0] += weights[i];
    x[i] = weights[i] * values[i];
    for (int a = 0; a < kBand && i + kBand <= count; ++a) {
      for (int b = a; b < kBand; ++b)
        upper[i + a][b - a] += penalty[i] * kThirdDifference[a] * kThirdDifference[b];
    }
  }
  for (int i = 0; i < count; ++i) {
    for (int a = 1; a < kBand && i + a < count; ++a) {
      const double factor = upper[i][a] / upper[i][0];
      for (int b = a; b < kBand; ++b) upper[i + a][b - a] -= factor * upper[i][b];
      x[i + a] -= factor * x[i];
    }
  }
  for (int i = count - 1; i >= 0; --i) {
    for (int a = 1; a < kBand && i + a < count; ++a) x[i] -= upper[i][a] * x[i + a];
    x[i] /= upper[i][0];
  }
  return x;
}

/// Lets go of the differences that stand far out from the rest of `series`.
std::vector<double> giving_way(std::span<const double> series, double strength) {
  std::vector<double> sizes(series.size() - kBand + 1);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    sizes[i] =
        std::abs(std::inner_product(kThirdDifference.begin(), kThirdDifference.end(), &series[i], 0.0));
  }
  const double large = 8 * median(sizes, QuantileMethod::kHigher) + 1e-12;
  for (double& size : sizes) size = strength / (1 + std::pow(size / large, 6));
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

std::vector<double> smooth_series(std::span<const double> values, std::span<const double> weights) {
  if (values.size() < kShortest) return {values.begin(), values.end()};
  const double usual_weight = median<double>({weights.begin(), weights.end()}, QuantileMethod::kHigher);
  std::vector<double> best;
  double least_error = 1e300;
  for (int power = -6; power <= 9; ++power) {
    std::vector<double> penalty = giving_way(values, usual_weight * std::pow(3.0, power));
    const double error = validation_error(values, weights, penalty);
    if (error < least_error) best = std::move(penalty);
    least_error = std::min(least_error, error);
  }
  return best.empty() ? std::vector(values.begin(), values.end()) : solve(values, weights, best);
}

}  // namespace bonetrack
