#pragma once

#include "app/cli/frame/command.h"
#include "libtracker/estimation/hints.h"

namespace bonetrack::cli {

/// --point and --landmark.
Option point_option();
Option landmark_option();

/// Throws InputError.
Hints read_hints(const Arguments& arguments, const Trial& trial);

}  // namespace bonetrack::cli
