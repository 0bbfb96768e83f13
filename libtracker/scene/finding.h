#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bonetrack {

/// A fault of a whole trial, as against the flag of one pose.
struct Finding {
  std::string cause{};  ///< A word for scripts, such as "calibration" or "out-of-step".
  std::optional<int> camera{};
  std::optional<int> bone{};
  std::string seen{};    ///< What was seen, and what it means for the result.
  std::string remedy{};  ///< What to do: a command if there is a `change`, and otherwise words.
  /// The options of `bonetrack new` that mend it, and all else that was found with it.
  std::map<std::string, std::vector<std::string>> change{};

  [[nodiscard]] std::string text() const {
    return seen + (change.empty() ? ". " : "; mend it with: ") + remedy;
  }
};

}  // namespace bonetrack
