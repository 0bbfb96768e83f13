#pragma once

// What all tracking tasks share: poses show as they are found, and the whole run is one step of undo, also
// when it is cancelled or fails.

#include "libtracker/workflows/track.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// By bone: some frames, the first not after the last.
using Stretches = std::map<int, FrameRange>;

class LiveFeed;
struct Harvest;

/// A run's side of the job thread.
class Runner {
 public:
  Runner(Session& session, const Loaded& loaded, const Tools& tools, LiveFeed& feed, Harvest& harvest)
      : session_(&session), loaded_(&loaded), tools_(&tools), feed_(&feed), harvest_(&harvest) {}

  /// As the document was when the run began.
  [[nodiscard]] const Loaded& loaded() const { return *loaded_; }
  [[nodiscard]] const NamedTrack& stored() const { return find_track(loaded_->project, ""); }
  [[nodiscard]] const Tools& tools() const { return *tools_; }
  /// All that has been kept so far.
  [[nodiscard]] const NamedTrack& results() const;

  /// Tracks, shows the poses and keeps them: all, or only those in `wanted` if that is given.
  void track(NamedTrack start, TrackOptions options, const RunPlace& place, const Stretches& wanted = {});
  /// Tracks, and neither shows nor keeps anything.
  [[nodiscard]] Tracked attempt(const NamedTrack& start, TrackOptions options, const RunPlace& place) const;
  void keep(const NamedTrack& found, const Stretches& wanted = {});
  /// A sentence for the end of the run's summary.
  void remark(const std::string& text);

 private:
  Session* session_;
  const Loaded* loaded_;
  const Tools* tools_;
  LiveFeed* feed_;
  Harvest* harvest_;
};

struct Run {
  std::string label{};  ///< Of the step of undo.
  std::string verb{};   ///< The status line puts the bones' names after it.
  std::vector<int> bones{};
  std::function<void(Runner&)> work{};
  bool moves_poses = true;  ///< If not, a locked bone is no obstacle.
  bool leads_playhead = false;
};

/// Throws InputError where the run cannot start.
void start_run(Session& session, const Run& run);

/// Such as "radius, ulna and 3 more".
std::string names_of_bones(const Project& project, const std::vector<int>& bones);

}  // namespace bonetrack::ui
