#pragma once

#include "libtracker/estimation/hints.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

/// --point and --landmark.
Option point_option();
Option landmark_option();

/// Throws InputError.
Hints read_hints(const OptionValues& values, const Trial& trial);

}  // namespace bonetrack
