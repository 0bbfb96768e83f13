#pragma once

#include <memory>

#include "libtracker/scene/project.h"

namespace bonetrack::ui {

/// Everything that undo restores. Copies share the tracks that they have not changed.
struct Content {
  Project setup{};                 ///< Without its tracks.
  std::vector<NamedTrack> sets{};  ///< Never empty.
  int current = 0;
  int compared = -1;  ///< The set that the current one is plotted against, or -1.

  /// A bone's track in the current set, which this content no longer shares.
  BoneTrack& own_track(int bone);
  /// Adds a set under `name`, or a numbered form of it. It becomes current, compared with the one that was.
  void add_set(const std::string& name, NamedTrack track);
  void remove_current_set();
};

/// Tracks are lengthened to `frame_count` and never cut, so a video that has lost frames loses no pose.
Content content_of(Project project, int frame_count);
Project project_of(const Content& content);

}  // namespace bonetrack::ui
