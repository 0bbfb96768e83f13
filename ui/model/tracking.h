#pragma once

// Tracking as a task of the session. Poses show as they are found, and a run is one step of undo, also when
// it is cancelled or fails. Locked keys stay. All of these throw InputError where the run cannot start.

#include "libtracker/workflows/track.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// Those that are switched on for tracking and are not locked.
std::vector<int> bones_to_track(const Document& document);

/// The start is taken from the document: every key that is not suspect.
void track_range(Session& session, const TrackOptions& options);
void track_everything(Session& session);
/// Fits the selected bones in the current frame, and mends the suspect frames around it as correction.h
/// describes. `options` gives the method.
void track_frame(Session& session, const TrackOptions& options);
/// Finds the current bone's pose in the current frame from a point on it.
void find_at(Session& session, const Sighting& pixels);
/// Judges the keys as they are, which gives an imported track its quality flags.
void check_poses(Session& session);

}  // namespace bonetrack::ui
