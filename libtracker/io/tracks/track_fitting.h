#pragma once

#include <filesystem>
#include <span>

#include "libtracker/base/job.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// The tracks of a file in the order of `bone_names`. Bodies go to the bones of their names. The others go in
/// order, with a warning, to the bones that are left, or to those of `chosen` that are. Throws InputError
/// where their numbers do not agree.
Tracks match_bones(const std::filesystem::path& file, TrackFile content,
                   std::span<const std::string> bone_names, std::span<const int> chosen = {},
                   const Job& job = {});

/// The same for a trial, with each track as long as the trial. Poses after the end of every video are
/// refused.
Tracks fit_to_trial(const std::filesystem::path& file, TrackFile content, const Trial& trial,
                    std::span<const int> chosen = {}, const Job& job = {});

std::vector<std::string> bone_names(const Trial& trial);

}  // namespace bonetrack
