#pragma once

#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// A part of one camera's level, on a grid that may be coarser.
struct Cutout {
  int camera = 0;
  kernels::Rect window{};
  Vec2 pitch{1, 1};  ///< Of its pixels, in those of the level.
  Image attenuation{};
  Image trust{};
};

/// Fills in the images of each, with the DRRs of `others` taken out of the attenuation.
void cut_out(Matcher& matcher, int level, int slot, std::span<const Hypothesis> others,
             std::span<Cutout> cutouts);

/// 1 within the camera's field and 0 outside it.
Image field_mask(const Pyramid::Level& level, const Cutout& cutout);

/// The sum over the square that reaches `reach` pixels each way.
Image box_sums(const Image& image, int reach);

}  // namespace bonetrack
