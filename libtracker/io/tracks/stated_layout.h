#pragma once

// The order and the units that a track's headings and comments state.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libtracker/scene/length_unit.h"

namespace bonetrack {

enum class PoseColumns : std::uint8_t { kMatrix, kYawPitchRoll, kJointTrack };

struct StatedLayout {
  /// For each value in the order of a .tra, the column that holds it. Empty if no line says.
  std::vector<std::size_t> order{};
  std::optional<LengthUnit> unit{};
  std::optional<bool> radians{};
  std::vector<std::string> doubts{};  ///< For the user: what a line hints at without stating it.
};

struct TrackRemarks {
  std::span<const std::string> headings{};
  std::span<const std::string> footnotes{};  ///< Comments among or below the numbers.
};

/// Of a table of `width` values, which would otherwise be read in `unit` and in `radians` or degrees. Throws
/// InputError for what cannot be honoured, and for lines that contradict each other.
StatedLayout stated_layout(const std::filesystem::path& file, const TrackRemarks& remarks, PoseColumns kind,
                           std::size_t width, LengthUnit unit, bool radians);

}  // namespace bonetrack
