#pragma once

#include "libtracker/scene/project.h"

namespace bonetrack::ui {

/// Everything that undo restores. Copies share the tracks that they have not changed.
struct Content {
  Project project{};  ///< It always has a current track.
  int compared = -1;  ///< The track that the current one is plotted against, or -1.

  [[nodiscard]] int current() const;
  [[nodiscard]] const NamedTrack& track() const { return project.tracks.at(current()); }
  /// A bone's records in the current track, which this content no longer shares.
  BoneTrack& own_track(int bone);
  /// Adds a track under `name`, or a numbered form of it. It becomes current, compared with the one that was.
  void add_track(const std::string& name, NamedTrack added);
  /// Throws InputError for a name that is empty or taken.
  void rename_track(const std::string& name);
  void remove_track();
};

/// A project without tracks gets an empty one. Tracks are lengthened to `frame_count` and never cut, so a
/// video that has lost frames loses no pose.
Content content_of(Project project, int frame_count);

/// Takes away the empty track that `content_of` gave to `opened`, if the project still has it so.
void drop_unused_track(Project& project, const Project& opened);

}  // namespace bonetrack::ui
