#pragma once

#include "libtracker/estimation/measurement.h"

namespace bonetrack {

/// Fits each moving hypothesis to each camera alone. The right pose under the right calibration stays where
/// it is; any other was a compromise between the cameras, and comes apart.
std::vector<std::optional<ViewDisagreement>> disagreements_of(Matcher& matcher,
                                                              std::vector<Hypothesis> hypotheses);

}  // namespace bonetrack
