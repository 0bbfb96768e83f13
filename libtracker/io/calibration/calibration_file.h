#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "libtracker/geometry/camera.h"
#include "libtracker/io/images/undistortion.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/length_unit.h"

namespace bonetrack {

struct Calibration {
  Camera camera{};  ///< In mm.
  std::optional<LensCoefficients> lens{};
  std::string format{};  ///< How the file was understood, for the user.
};

/// MayaCam 1 or 2, VTKCam, or a source with four detector corners; the content tells which.
Calibration parse_calibration(const Text& text, LengthUnit unit = LengthUnit::kMillimetre);
Calibration read_calibration(const std::filesystem::path& file, LengthUnit unit = LengthUnit::kMillimetre);

/// As MayaCam 2, in mm.
std::string format_calibration(const Camera& camera);

}  // namespace bonetrack
