// The second of two tracks that are compared, which may be read in its own way.
#pragma once

#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

/// --second-track and the like: one for each option of PoseFileSettings.
std::vector<Option> second_options();

/// The second track is read as the first is, unless it has options of its own.
PoseFileSettings second_reading(OptionValues values);

}  // namespace bonetrack
