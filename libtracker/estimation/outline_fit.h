#pragma once

#include "libtracker/base/random.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// The pose near that of `hypotheses[index]` with the least Hausdorff distance, and that distance in mm,
/// averaged over the cameras that see the outline; empty if none does. A percentile has no useful derivative,
/// so this is an evolution strategy, whose steps its linearisations shape.
std::optional<std::pair<Pose, double>> fit_outline(Matcher& matcher, std::span<const Hypothesis> hypotheses,
                                                   std::size_t index, Random random);

/// That distance for `hypotheses[index]` where it is.
std::optional<double> outline_distance(Matcher& matcher, std::span<const Hypothesis> hypotheses,
                                       std::size_t index);

}  // namespace bonetrack
