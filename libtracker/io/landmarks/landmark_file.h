#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/io/input/stated_space.h"
#include "libtracker/io/input/text.h"

namespace bonetrack {

/// Points on a bone, or a coordinate system as a matrix.
struct Landmarks {
  std::vector<Vec3> points{};  ///< In mm, and in LPS if the file states a space. Empty for a matrix.
  std::optional<Pose> matrix{};
  std::optional<PatientSpace> space{};  ///< Unset: the bone's own coordinates.
  std::string unit{};                   ///< Empty where the file states none.
  std::string format{};
  std::vector<std::string> names{};  ///< Empty, or one for each point, which may be empty.
};

/// 3D Slicer's markups (.fcsv, .mrk.json); a table headed x, y, z or r, a, s or l, p, s; or the plain numbers
/// of three points or of a 4 x 4 matrix, which may be repeated on every row.
Landmarks parse_landmarks(const Text& text);

/// The same for any number of points, and never a matrix.
Landmarks parse_points(const Text& text);

/// Whether a text says that it holds landmarks. Plain numbers do not.
bool states_landmarks(const Text& text);

}  // namespace bonetrack
