#pragma once

#include <array>
#include <string>
#include <utility>

namespace bonetrack {

/// What a reader decided about a volume, a surface or landmarks, in words for the user. A member is empty
/// where there was nothing to decide.
struct Reading {
  std::string series{};
  std::string coordinate_system{};
  std::string unit{};
  std::string order{};   ///< Of the slices.
  std::string values{};  ///< How they were changed.
  std::string labels{};  ///< How the label map was laid on the CT.
  std::string surface{};

  /// Each member with its name.
  [[nodiscard]] std::array<std::pair<const char*, std::string>, 7> entries() const {
    return {{{"series", series},
             {"coordinate_system", coordinate_system},
             {"unit", unit},
             {"order", order},
             {"values", values},
             {"labels_placed", labels},
             {"surface_placed", surface}}};
  }
};

}  // namespace bonetrack
