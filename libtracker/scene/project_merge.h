#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libtracker/scene/project.h"

namespace bonetrack {

enum class Side : std::uint8_t { kOurs, kTheirs };

struct MergedProject {
  Project project{};
  /// What both sides have changed, each in its own way, such as "3 poses of radius in the track 'Main'".
  std::vector<std::string> conflicts{};
};

/// Whether `later` may have come from `earlier` by edits: it has the same cameras and bones, and perhaps
/// more.
bool descends_from(const Project& later, const Project& earlier);

/// Joins what two sides have changed since `base`, setting by setting and pose by pose. A conflict goes to
/// the side that has locked the key, and otherwise to `preferred`; a track is removed only if the other side
/// has left it alone. The result has the file of `ours`.
MergedProject merge_projects(Project base, Project ours, Project theirs, Side preferred);

}  // namespace bonetrack
