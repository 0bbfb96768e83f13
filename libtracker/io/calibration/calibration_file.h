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
  /// In mm. JointTrack states no image size, so it is 0 x 0 until `camera_for_images` gives one.
  Camera camera{};
  std::optional<LensCoefficients> lens{};
  std::string format{};              ///< How the file was understood, for the user.
  std::optional<double> pixel_mm{};  ///< On the detector, where the file states it.
};

/// MayaCam 1 or 2, VTKCam, JointTrack, or a source with four detector corners; the content tells which.
Calibration parse_calibration(const Text& text, LengthUnit unit = LengthUnit::kMillimetre);
Calibration read_calibration(const std::filesystem::path& file, LengthUnit unit = LengthUnit::kMillimetre);

/// Whether it is named as XMALab names a lookup table.
bool is_lookup_table_name(const std::filesystem::path& file);

/// The camera of a calibration that states no image size, for images of this one. Any other stays as it is.
Camera camera_for_images(const Calibration& calibration, int width, int height);

/// As MayaCam 2, in mm.
std::string format_calibration(const Camera& camera);

/// JointTrack's world has the source at its origin, x to the image's right, y up, and z towards the viewer.
Pose jointtrack_from_world(const Camera& camera);
/// The camera in that world. Only the ratios of its lengths matter, so any `pixel_mm` gives the same images.
/// Throws InputError for a camera whose pixels are not square.
std::string format_jointtrack_calibration(const Camera& camera, double pixel_mm);

}  // namespace bonetrack
