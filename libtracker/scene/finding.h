#pragma once

#include <optional>
#include <string>

namespace bonetrack {

/// A fault of a whole trial, as against the flag of one pose.
struct Finding {
  std::string cause{};  ///< A word for scripts, such as "calibration" or "out-of-step".
  std::optional<int> camera{};
  std::optional<int> bone{};
  std::string seen{};    ///< What was seen, and what it means for the result.
  std::string remedy{};  ///< What to do.

  [[nodiscard]] std::string text() const { return seen + ". " + remedy; }
};

}  // namespace bonetrack
