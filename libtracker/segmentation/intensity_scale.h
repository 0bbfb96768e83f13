#pragma once

#include "libtracker/scene/scan.h"

namespace bonetrack {

/// What a CT is read with as `ScanOptions::value_offset` for segmenting, so that air and fat stay apart.
constexpr int kAirOffset = 1000;
/// The value of muscle on the common scale.
constexpr double kSoftTissue = 40;

/// Takes a scan's values to a common scale that is like Hounsfield's, whatever the scanner wrote.
struct IntensityScale {
  double soft = kAirOffset + kSoftTissue;  ///< The stored value of what surrounds the bones.
  double gain = 1;
  bool is_hounsfield = true;
  bool has_air = true;  ///< Apart from what surrounds the bones. A scan of dry bones has none.

  [[nodiscard]] double operator()(double stored) const { return kSoftTissue + gain * (stored - soft); }
  [[nodiscard]] double stored(double common) const { return soft + (common - kSoftTissue) / gain; }
};

/// From the peaks of the histogram: a material that fills much of the scan makes one, and bone hardly does.
IntensityScale intensity_scale_of(const Scan& ct);

}  // namespace bonetrack
