// What `info` says of each kind of input.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

/// `trial` is null where files are missing.
Facts describe(const Project& project, const Trial* trial);

/// Of any file that can be an input. `given` may hold the options of TrialSettings and PoseFileSettings.
Facts describe_file(const std::filesystem::path& file, const OptionValues& given, const Job& job);

}  // namespace bonetrack
