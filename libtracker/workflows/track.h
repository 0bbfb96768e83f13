// Finding poses, and judging poses that are given.
#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/io/tracks/track_report.h"
#include "libtracker/scene/track_merge.h"
#include "libtracker/workflows/options.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

/// All of them but the selection, the start, the hints and the threads.
void declare(OptionTable& table, TrackOptions& options);

/// The words for the enumerators of Method, Cost and Guess, in their order.
std::vector<std::string> method_names();
std::vector<std::string> cost_names();
std::vector<std::string> guess_names();
Option seed_option();

bool is_classic(Cost cost);
/// With the method and the cost that will run: a classic cost calls for the swarm, and a classic method for
/// ncc.
TrackOptions resolved(TrackOptions options);

/// The main job. Throws InputError, and gpu::DeviceError.
TrackResult track(gpu::Device& device, const Trial& trial, const TrackOptions& options, const Job& job = {});

/// Sets the bones and the frames.
void select(const Selection& selection, TrackOptions& options);

/// The poses that a run starts from in a track that it is to improve: all but the suspect ones, unless those
/// are locked or to be kept.
NamedTrack trusted_keys(NamedTrack track, const TrackOptions& options);

/// The settings that a run is stored with: those that had an effect.
SharedSettings settings_of(const TrackOptions& options, const gpu::Device& device);

struct Tracked {
  TrackResult result{};
  TrackUpdate update{};
  TrackRecord record{};  ///< Its total time is that of `track`; a caller that did more may raise it.
};

/// Tracks from `start`, if there is one, in place of the options' own. Keys that are kept bring their
/// settings along, and those that the run does not reach become the update's background.
Tracked track_from(gpu::Device& device, const Trial& trial, const std::optional<NamedTrack>& start,
                   TrackOptions options, const Job& job);

/// Judges poses against the images as they are. The update changes only their quality, and the record has the
/// settings that they were made with. Throws InputError if there is no pose.
Tracked judge(gpu::Device& device, const Trial& trial, const NamedTrack& poses, const Job& job);

}  // namespace bonetrack
