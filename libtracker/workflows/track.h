// Finding poses.
#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/io/tracks/track_report.h"
#include "libtracker/scene/track_merge.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/run_rig.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

/// All of them but the selection, the start, the hints and the threads.
void declare(OptionTable& table, TrackOptions& options);

/// The words for the enumerators of Method, Cost and Guess, in their order.
std::vector<std::string> method_names();
std::vector<std::string> cost_names();
std::vector<std::string> guess_names();
Option seed_option();
Option tolerance_option();
/// To and from "MM,DEGREES". Throws InputError unless both are positive.
PoseError parse_tolerance(const std::string& text);
std::string tolerance_text(const PoseError& tolerance);

bool is_classic(Cost cost);
/// With the method and the cost that will run: a classic cost calls for the swarm, and a classic method for
/// ncc.
TrackOptions resolved(TrackOptions options);

/// The main job. It warns of the materials that it has found. Throws InputError, and gpu::DeviceError.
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
  SharedRig rig{};       ///< Of the new poses.
};

/// What a run must know of the track that its result goes into.
struct RunPlace {
  std::optional<SharedRig> held{};  ///< What `rig_to_hold` gives for that track.
  /// Whether the findings are also warnings. They never are under a held rig that is not sound, since the
  /// run that found it has given them.
  bool tells_of_rig = true;
  /// The trial with its files, if it has any. Findings then have the command that mends them, and a trial
  /// that fits badly is checked.
  const Loaded* loaded = nullptr;
};

/// Tracks from `start`, if there is one, in place of the options' own. Keys that are kept bring their
/// settings along, and those that the run does not reach become the update's background.
Tracked track_from(gpu::Device& device, const Trial& trial, const std::optional<NamedTrack>& start,
                   TrackOptions options, const Job& job, const RunPlace& place = {});

}  // namespace bonetrack
