// Which correction of the cameras a run starts from, and which its poses get.
#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/scene/track_store.h"

namespace bonetrack {

/// The rig of those poses of `target` that a run will not replace, as they are locked or outside its bones
/// and frames; nothing if there are none. The run must hold it, or the track would lie in two worlds.
std::optional<SharedRig> rig_to_hold(const NamedTrack& target, const TrackOptions& options);

/// Sets the options' rig: the one that is `held`, or else that of the starting poses. A classic method takes
/// the cameras as given, as do fixed cameras where no key is kept. Returns that rig.
SharedRig choose_rig(TrackOptions& options, const Trial& trial, const SharedRig& of_start,
                     const std::optional<SharedRig>& held);

/// The rig of a result's poses, with what was measured. `chosen` is what the run started from.
SharedRig rig_found(const TrackResult& result, const TrackOptions& options, const SharedRig& chosen);

/// Leaves out the first frames where a negative frame offset gives a camera no image. Throws InputError if
/// the options ask for no other.
void keep_to_common_frames(TrackOptions& options, const Trial& trial);

}  // namespace bonetrack
