#pragma once

#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Fits each moving hypothesis to each camera alone, and gives the degrees between their rotations; empty
/// where fewer than two see it. The right bone stays where it is. Any other was a compromise between the
/// cameras, and comes further apart than its linearisation can tell. The hypotheses must have their
/// linearisations.
std::vector<std::optional<double>> twists_of(Matcher& matcher, std::vector<Hypothesis> hypotheses,
                                             double slope_removed);

}  // namespace bonetrack
