#pragma once

#include <filesystem>
#include <span>

#include "libtracker/io/tracks/track_file.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// The tracks of a file in the order of `bone_names`. The file holds all the bones, or just those of
/// `chosen`; where its header names them all, it may hold any of them in any order. Throws InputError for
/// another file.
Tracks match_bones(const std::filesystem::path& file, TrackFile content,
                   std::span<const std::string> bone_names, std::span<const int> chosen = {});

/// The same for a trial, with each track as long as the trial. Poses after the end of every video are
/// refused.
Tracks fit_to_trial(const std::filesystem::path& file, TrackFile content, const Trial& trial,
                    std::span<const int> chosen = {});

std::vector<std::string> bone_names(const Trial& trial);

}  // namespace bonetrack
