#pragma once

#include <limits>
#include <string>
#include <vector>

namespace bonetrack {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// One quantity over time: a column of a table, or a line of a plot.
struct Curve {
  std::string name{};
  std::string unit{};            ///< "mm", "degrees", or empty.
  std::vector<double> values{};  ///< For each frame from 0; NaN where there is none.

  /// Such as "flexion_degrees".
  [[nodiscard]] std::string heading() const { return unit.empty() ? name : name + '_' + unit; }
};

using Curves = std::vector<Curve>;

}  // namespace bonetrack
