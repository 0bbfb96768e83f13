#pragma once

#include <filesystem>
#include <span>

#include "libtracker/base/job.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

constexpr int kNoBone = -1;

/// For each of the `count` tracks of a file, which has `names` for all of them or for none, its index among
/// `bone_names`, or `kNoBone` for one that is left out. Bodies go to the bones of their names. The others go
/// in order, with a warning, to the bones that are left, or to those of `chosen` that are. Throws InputError
/// where their numbers do not agree.
std::vector<int> places_of_bones(const std::filesystem::path& file, std::size_t count,
                                 std::span<const std::string> names, std::span<const std::string> bone_names,
                                 std::span<const int> chosen = {}, const Job& job = {});

/// Throws InputError for poses after the end of every video.
void check_track_length(const std::filesystem::path& file, const Track& track, const Trial& trial);

/// The tracks of a file in the order of `bone_names`, as `places_of_bones` gives it.
Tracks match_bones(const std::filesystem::path& file, TrackFile content,
                   std::span<const std::string> bone_names, std::span<const int> chosen = {},
                   const Job& job = {});

/// The same for a trial, with each track as long as the trial. Poses after the end of every video are
/// refused.
Tracks fit_to_trial(const std::filesystem::path& file, TrackFile content, const Trial& trial,
                    std::span<const int> chosen = {}, const Job& job = {});

std::vector<std::string> bone_names(const Trial& trial);

}  // namespace bonetrack
