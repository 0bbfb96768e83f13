#pragma once

#include <array>
#include <functional>
#include <vector>

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/image.h"
#include "libtracker/scene/volume.h"

namespace bonetrack::synthetic {

/// Line integrals through a volume, by shear and warp. Seen from the source, each slice of the grid lands on
/// the middle slice's plane merely scaled and shifted, so the slices are summed there, row by row, and one
/// homography takes the sum to the image. It shares no method with the tracker's ray marcher, so an error in
/// either shows against the other.
class Projector {
 public:
  /// `attenuation` maps a non-zero voxel value to 1/mm.
  Projector(const Volume& volume, const std::function<float(int value)>& attenuation);

  /// Adds to an image of the camera's size. A volume that is not wholly in front of the source is left out.
  void add_to(Image& image, const Camera& camera, const Affine& world_from_voxel) const;

  /// Non-zero voxels that follow each other in a row of a slice.
  struct Run {
    int slice = 0;
    int row = 0;
    int first = 0;
    int count = 0;
    std::size_t offset = 0;  ///< In `values`, where a zero comes before the run and two follow it.
  };
  /// The volume, sliced across one axis.
  struct Stack {
    std::array<int, 3> axes{};  ///< The grid's axes along a row, across rows, and across slices.
    std::vector<Run> runs{};
    std::vector<float> values{};
  };

 private:
  std::array<int, 3> size_;
  std::array<Stack, 3> stacks_;
};

}  // namespace bonetrack::synthetic
