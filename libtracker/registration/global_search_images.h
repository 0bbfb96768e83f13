#pragma once

#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// For each camera, the attenuation less the DRRs of `others`, and the trust, as two channels.
std::vector<Image> images_without(Matcher& matcher, int level, int slot, std::span<const Hypothesis> others);

/// 1 within the camera's field and 0 outside it.
Image field_mask(const Pyramid::Level& level, int camera);

/// The sum over the square that reaches `reach` pixels each way, for each channel.
Image box_sums(Image image, int reach);

}  // namespace bonetrack
