#pragma once

#include <vector>

#include "libtracker/scene/track_store.h"

namespace bonetrack {

/// What a run, an import or a filter has for a track.
struct TrackUpdate {
  /// These take the place of what the track holds. Frames without a record leave it alone.
  NamedTrack results{};
  /// These only fill frames that hold nothing or a mere copy: a run's starting poses, or the bones that a
  /// filter left out.
  NamedTrack background{};

  /// Frames of a bone, both ends included, that the results cover whole: what they lack there is removed.
  struct Stretch {
    int bone = 0;
    int first = 0;
    int last = 0;
  };
  std::vector<Stretch> redone{};
};

/// The one rule by which anything enters a track.
/// - A locked key stays, though that very pose may be judged anew.
/// - A result with a flag and no pose flags the pose that is there, and does not remove it.
/// - A pose that is there already keeps its quality, settings and rig, unless the result has judged it.
/// Returns the number of locked keys that stayed in place of another pose.
int merge(NamedTrack& track, const TrackUpdate& update);

/// The update merged into an empty track.
NamedTrack merged_alone(const TrackUpdate& update);

/// For a copy that is to be changed freely.
NamedTrack without_locks(NamedTrack track);

/// The poses without their locks, and with a setting that says that they only stand in for those of another
/// track.
NamedTrack as_copies(NamedTrack track);
bool is_copy(const PoseRecord& record);

}  // namespace bonetrack
