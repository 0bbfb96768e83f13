#pragma once

#include <span>
#include <vector>

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/image.h"
#include "libtracker/synthetic/articulation.h"
#include "libtracker/synthetic/limb_options.h"

namespace bonetrack::synthetic {

/// Soft tissue that lies otherwise than in the scanner, follows the nearest large bones and wobbles. It is a
/// cloud of small masses, each dropped on the image where it lands, so any deformation keeps its mass.
class Flesh {
 public:
  /// `tissue` has `kWaterValue` for water.
  Flesh(const Volume& tissue, const Articulation& tree, const LimbOptions& options);

  /// The thickness of water, in mm, that equals it along each pixel's ray.
  [[nodiscard]] Image thickness(const Camera& camera, std::span<const Pose> world_from_ct,
                                double moment) const;

 private:
  static constexpr int kSide = 4;  ///< Masses along a cell's edge.

  /// The deformation is computed at the corners of cells, and is trilinear within them.
  struct Cell {
    std::array<int, 8> corners{};
    std::array<float, std::size_t{kSide} * kSide * kSide> densities{};
  };
  struct Node {
    Vec3 warped{};
    std::array<Vec3, 2> wobble{};  ///< What goes with the cosine of the time, and with its sine.
  };

  void fill_cells(const Volume& tissue);
  void attach_to_bones(const Articulation& tree);
  void deform(const LimbOptions& options);

  double spacing_mm_ = 0;  ///< Between masses.
  double wobble_radians_per_frame_;
  std::vector<Cell> cells_;
  std::vector<Node> nodes_;
  std::vector<int> carriers_;   ///< The large bones.
  std::vector<float> weights_;  ///< By node, then by carrier.
};

}  // namespace bonetrack::synthetic
