// A slice of a CT with its labels.
#pragma once

#include "ui/graphics/pixels.h"
#include "ui/model/segmenting.h"

namespace bonetrack::ui {

enum class SlicePlane : std::uint8_t { kAxial, kCoronal, kSagittal };

/// The CT's own slices that are nearest to a plane, turned as radiologists look at that.
struct SliceAxes {
  SliceAxes() = default;
  SliceAxes(const Scan& ct, SlicePlane plane);

  /// The CT's axes that run to the right, down and through.
  std::array<int, 3> of_ct{};
  /// A voxel's length along each, which is negative where the CT's axis runs the other way.
  Vec3 step_mm{};
};

/// Where a view looks. Places on the screen count from its top-left corner.
struct SliceFrame {
  SliceAxes axes{};
  Vec3 middle{};  ///< In voxel coordinates.
  double pixel_mm = 1;
  int width = 1;
  int height = 1;

  [[nodiscard]] Vec3 to_voxel(const Vec2& place) const;
  [[nodiscard]] Vec2 to_screen(const Vec3& voxel) const;
};

/// The CT must be open. The labels that are `selected` stand out; with `shows_labels` unset, none is drawn.
Pixels slice_picture(const Segmenting& segmenting, const SliceFrame& frame,
                     std::span<const std::string> selected, bool shows_labels);

/// The middle of the stretch over which a ray runs through the first label that it meets.
std::optional<Vec3> label_along(const Segmenting& segmenting, const Ray& ray);

}  // namespace bonetrack::ui
