#pragma once

#include <array>
#include <vector>

#include "libtracker/geometry/camera.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/image.h"

namespace bonetrack {

/// OpenCV's k1, k2, p1, p2, k3, k4, k5, k6.
using LensCoefficients = std::array<double, 8>;

/// For each pixel of the undistorted image, by rows, where it lies in the recorded one.
struct PixelMap {
  int width = 0;
  int height = 0;
  std::vector<float> columns{};
  std::vector<float> rows{};
};

PixelMap map_from_lens(const Camera& camera, const LensCoefficients& lens);
/// XMALab's table: a row of source columns for each row of the image, then as many of source rows.
PixelMap parse_lookup_table(const Text& text);

/// One map that does to an image what `first` and then `second` do.
PixelMap chained(const PixelMap& first, const PixelMap& second);

/// Whether the name of a file or folder has XMALab's mark of undistorted images, `_UND`, or the whole word.
bool is_marked_undistorted(const std::filesystem::path& path);

/// Bilinear; black where the map leaves the frame.
Frame remapped(const Frame& frame, const PixelMap& map);

}  // namespace bonetrack
