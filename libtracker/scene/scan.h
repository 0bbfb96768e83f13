#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/vector.h"
#include "libtracker/scene/reading.h"

namespace bonetrack {

/// One structure of a label map.
struct Segment {
  std::string name{};  ///< Empty where the file gives none.
  int value = 1;
  int layer = 0;
};

/// A CT or a label map from a file that carries its own geometry.
struct Scan {
  std::array<int, 3> size{};
  int layers = 1;  ///< More than one where segments overlap.
  /// Rounded, with negative values as 0. The layer varies fastest, then the column, the row and the page.
  std::vector<std::uint16_t> values{};
  int full_scale = 65535;
  Affine patient_from_voxel{};      ///< Into the LPS frame, in mm.
  std::vector<Segment> segments{};  ///< Those that the file names.
  std::string format{};             ///< How it was understood, for the user.
  Reading reading{};
  /// Where other programs put the voxels, if the file can be read in two ways.
  std::optional<Affine> other_patient_from_voxel{};
  std::map<int, std::string> value_names{};  ///< They count only if the file is used as a label map.
  bool exact_values = true;                  ///< False once stretched or interpolated, as labels may not be.

  [[nodiscard]] std::uint16_t at(int column, int row, int page, int layer = 0) const {
    return values[((static_cast<std::size_t>(page) * size[1] + row) * size[0] + column) * layers + layer];
  }
};

}  // namespace bonetrack
