#pragma once

// The words by which flags, reports and project files name the tracker's choices.

#include <map>
#include <string>

#include "libtracker/workflows/track.h"

namespace bonetrack {

/// In the order of the enumerators.
inline const std::vector<std::string>& method_names() {
  static const std::vector<std::string> names{"auto", "pso", "simplex"};
  return names;
}
inline const std::vector<std::string>& cost_names() {
  static const std::vector<std::string> names{"auto", "gradient", "zncc", "ncc", "sad", "hdist"};
  return names;
}
inline const std::vector<std::string>& guess_names() {
  static const std::vector<std::string> names{"current", "previous", "extrapolate", "spline"};
  return names;
}

/// The enumerator that `name` stands for in one of the lists above, which must hold it.
template <class Enum>
Enum choice_named(const std::vector<std::string>& names, const std::string& name) {
  std::size_t index = 0;
  while (names.at(index) != name) ++index;
  return static_cast<Enum>(index);
}

/// What a project records of how poses were made.
std::map<std::string, std::string> settings_record(const TrackOptions& options, const gpu::Device& device);

}  // namespace bonetrack
