#pragma once

#include <span>
#include <vector>

#include "libtracker/base/random.h"
#include "libtracker/geometry/camera.h"
#include "libtracker/scene/image.h"
#include "libtracker/synthetic/options.h"

namespace bonetrack::synthetic {

/// An image intensifier and its video camera: from attenuation to grey levels.
class Detector {
 public:
  /// Lengths are measured at `subject`. The exposure rises with `flesh_attenuation`, as an operator's would.
  Detector(const Camera& camera, int view, const Vec3& subject, double flesh_attenuation,
           const SynthOptions& options);

  /// The grid on which to compute attenuation: as fine as the intensifier resolves, whatever the frames'
  /// size.
  [[nodiscard]] const Camera& grid() const { return grid_; }
  [[nodiscard]] Frame expose(Image attenuation, int frame) const;

 private:
  void add_scatter(Image& light) const;
  /// Fills `noise` with independent normal values.
  void draw_noise(std::span<float> noise, Random& random) const;

  Camera camera_;
  Camera grid_;
  int view_;
  std::uint64_t seed_;
  Disturbances disturbances_;
  double grid_mm_;
  float exposure_;
  float photon_noise_;  ///< Of one grid pixel at white, as a share of white.
  float read_noise_;    ///< Of one pixel, in grey levels.
  Image shading_;       ///< On the grid.
  std::vector<float> grey_from_light_;
  std::vector<float> normals_;
};

}  // namespace bonetrack::synthetic
