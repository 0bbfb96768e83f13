#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/fit_types.h"
#include "libtracker/geometry/vector.h"
#include "libtracker/scene/image.h"

namespace bonetrack {

/// The part of an image that the beam reaches, less its rim: an intensifier's disc, or a collimator's
/// window. It is convex, so a dark limb that touches the rim does not become a hole in it.
struct Field {
  /// A pixel (x, y) is inside where dot(side, (x, y, 1)), its distance from the side, is positive for all.
  std::vector<Vec3> sides{};
};

/// From a few frames of one camera; null ones are skipped. The whole image if nothing is lit.
Field find_field(std::span<const std::shared_ptr<const Frame>> frames);

/// For each row of an image binned by `binning`, the pixels whose gradients do not feel the rim or the
/// border.
std::vector<kernels::Span> field_spans(const Field& field, int binning, int width, int height);

}  // namespace bonetrack
