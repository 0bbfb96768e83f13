#pragma once

#include "libtracker/estimation/measurement.h"

namespace bonetrack {

/// Fits each moving attempt to each camera alone. The right pose under the right calibration stays where it
/// is; any other was a compromise between the cameras, and comes apart.
std::vector<std::optional<Discord>> discords_of(Matcher& matcher, std::vector<Attempt> attempts);

}  // namespace bonetrack
