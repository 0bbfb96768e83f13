#pragma once

#include <vector>

#include "libtracker/base/random.h"
#include "libtracker/scene/image.h"

namespace bonetrack::synthetic {

/// The share of a beam of two energies that reaches each pixel, directly or scattered. `water_mm` is the
/// thickness of soft tissue; `bone_mm` is the line integral of what bone has above it, in units of water.
Image transmitted(const Image& water_mm, const Image& bone_mm);

/// A detector with a round field, which counts photons and records 8 bits.
class PhotonCounter {
 public:
  /// `photons` reach a pixel in air. The gain is set so that a transmission of `subject` is not too dark.
  PhotonCounter(int size, double photons, double subject, Random random);

  [[nodiscard]] Frame record(Image transmission, Random random) const;

 private:
  float photons_;
  float gain_;
  Image shading_;
  std::vector<float> normals_;
  std::vector<std::uint8_t> grey_from_light_;
};

}  // namespace bonetrack::synthetic
