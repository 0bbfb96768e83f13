// Which trials a subject has. Each change is saved at once, and returns the new subject.
#pragma once

#include "libtracker/workflows/recording_names.h"
#include "libtracker/workflows/subject_store.h"

namespace bonetrack {

/// A trial that the subject has already gets these videos and this rig.
Subject put_trials(const std::filesystem::path& file, const std::vector<PairedTrial>& trials,
                   const std::string& rig, const Job& job);
/// Their projects stay on the disk.
Subject drop_trials(const std::filesystem::path& file, const std::vector<std::string>& names, const Job& job);

}  // namespace bonetrack
