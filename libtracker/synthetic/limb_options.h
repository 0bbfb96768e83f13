#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace bonetrack {

/// A whole-limb trial. Lengths are those of the CT, before `scale`. docs/methods.md gives the figures.
struct LimbOptions {
  std::uint64_t seed = 1;
  int frames = 40;
  int size = 768;            ///< The images' width and height.
  double dose = 1;           ///< 1 gives a pixel in air 9,000 photons.
  std::vector<int> bones{};  ///< Those that the trial lists; empty for all. The others move and are drawn.

  double period_frames = 75;  ///< Of the sway, roughly, and of the main joint.
  double sway_mm = 14;        ///< Either way on each axis, as `sway_degrees` is.
  double sway_degrees = 9;
  double warp_mm = 10;   ///< The most by which soft tissue lies elsewhere than in the scanner.
  double wobble_mm = 2;  ///< The most by which it moves about that place.

  /// The bones on either side of the main joint. Unset: the largest bone, and its neighbour that carries
  /// most.
  std::optional<std::array<int, 2>> joint{};
  double swing_degrees = 16;  ///< Of the main joint, either way.
  double bend_degrees = 0;    ///< The middle of the swing, from the scanned angle. Positive folds the limb.

  bool view_along = false;  ///< Camera 0 looks along the listed bones beyond the main joint.
  /// One calibration is given to the tracker rotated about its source by this.
  double calibration_error_degrees = 0;
  double late_frames = 0;  ///< Frame n of camera 1 shows the moment n plus this.

  double margin_mm = 120;  ///< The CT is cropped this far around the listed bones.
  double trim = 0.2;       ///< The share of its pages that the tracker's CT loses at each end, at most.
  double scale = 1;        ///< Multiplies every length in the result. The images stay the same.

  static LimbOptions fast() { return {.dose = 0.28, .period_frames = 30, .sway_mm = 28, .wobble_mm = 8}; }
};

}  // namespace bonetrack
