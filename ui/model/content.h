#pragma once

#include <memory>

#include "libtracker/scene/project.h"

namespace bonetrack::ui {

/// How a pose was made; null where that is not known.
using Origin = std::shared_ptr<const PoseSettings>;

/// The keys of one bone, with what is known of each.
struct BoneTrack {
  Track poses{};  ///< At least as long as the trial.
  std::map<int, PoseNote> notes{};
  std::map<int, Origin> origins{};

  [[nodiscard]] bool has_key(int frame) const;
  [[nodiscard]] bool has_keys() const;
  [[nodiscard]] bool is_locked(int frame) const;
  [[nodiscard]] bool is_suspect(int frame) const;
  /// Sets or removes a key, and forgets what was known of the old one. A locked key stays: false is returned.
  bool put(int frame, const std::optional<Pose>& pose, const Origin& origin = {});
};

/// One named result for all bones, such as one rater's.
struct TrackSet {
  std::string name{};
  std::vector<std::shared_ptr<const BoneTrack>> bones{};

  [[nodiscard]] Tracks poses(int frame_count) const;
};

/// Everything that undo restores. Copies share the tracks that they have not changed.
struct Content {
  Project setup{};               ///< Without its tracks.
  std::vector<TrackSet> sets{};  ///< Never empty.
  int current = 0;
  int compared = -1;  ///< The set that the current one is plotted against, or -1.

  /// A bone's track in the current set, which this content no longer shares.
  BoneTrack& own_track(int bone);
  /// Adds a set under `name`, or a numbered form of it. It becomes current, compared with the one that was.
  void add_set(const std::string& name, Tracks tracks, const Origin& origin = {});
  void remove_current_set();
};

/// Tracks are lengthened to `frame_count` and never cut, so a video that has lost frames loses no pose.
Content content_of(Project project, int frame_count);
Project project_of(const Content& content);

}  // namespace bonetrack::ui
