#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace bonetrack {

/// What a quantile is when it falls between two values. The names are those of NumPy's methods.
enum class QuantileMethod : std::uint8_t {
  kLinear,
  kLower,
  kHigher,
  kNearest,      ///< A tie goes to the higher.
  kInvertedCdf,  ///< The least value that has `share` of all values at or below it.
};

/// `share` is from 0 to 1, and no value may be NaN. It is 0 for no values.
template <class Value>
Value quantile(std::vector<Value> values, double share, QuantileMethod method = QuantileMethod::kLinear) {
  if (values.empty()) return 0;
  const auto count = static_cast<double>(values.size());
  double rank = share * (count - 1);
  if (method == QuantileMethod::kLower) rank = std::floor(rank);
  if (method == QuantileMethod::kHigher) rank = std::ceil(rank);
  if (method == QuantileMethod::kNearest) rank = std::round(rank);
  if (method == QuantileMethod::kInvertedCdf) rank = std::max(std::ceil(share * count) - 1, 0.0);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), below, values.end());
  const double past = rank - std::floor(rank);
  if (past == 0) return *below;
  return static_cast<Value>((1 - past) * *below + past * *std::min_element(below + 1, values.end()));
}

template <class Value>
Value median(std::vector<Value> values, QuantileMethod method = QuantileMethod::kLinear) {
  return quantile(std::move(values), 0.5, method);
}

}  // namespace bonetrack
