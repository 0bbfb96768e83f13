// A tracking run as a user states it in options, for the front ends that have no controls of their own.
#pragma once

#include "libtracker/workflows/open.h"
#include "libtracker/workflows/track.h"

namespace bonetrack {

/// Where the result of a run goes in a project, unless the user names another track.
constexpr const char* kTrackedName = "tracked";

/// --start, the hints, --report, --write-calibrations and --truth.
std::vector<Option> track_input_options();

/// `options`, changed by those of `values` that are its own, the hints or the threads.
TrackOptions track_options_from(const OptionValues& values, const Trial& trial, const Job& job,
                                TrackOptions options = {});

/// The track of `project` that takes the result of a run from `start`: that of --save-as. But keeping every
/// key of another of its tracks only judges that one, and unless the user says so, its poses must not replace
/// those of the usual track, which may be the raw ones that they were smoothed from.
std::string result_track_name(const OptionValues& values, const Project& project,
                              const std::optional<NamedTrack>& start, bool keep_keys, const Job& job);

/// Writes the file of --report, with each pose's error if the truth is known.
void write_record(const std::filesystem::path& file, const Tracked& tracked,
                  const std::optional<Tracks>& truth, const Trial& trial, double total_seconds);

/// The cost that `values` name. Warns if they also name filters that it does not heed.
Cost cost_from(const OptionValues& values, const Job& job);

}  // namespace bonetrack
