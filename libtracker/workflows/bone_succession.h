// Which segment of a corrected label map each bone of a subject or a trial has become.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/subject_change.h"

namespace bonetrack {

struct CorrectedMap {
  std::filesystem::path ct{};
  std::filesystem::path labels{};  ///< A map, or a folder of masks.
  bool takes_all = false;          ///< Also the segments that were left out of the old map.
};

/// `bones` have one for each segment of the map. Each that is one of `old` gets that bone's name, unless the
/// map has renamed it, and those that `old` had left out of its own map are removed. A segment is known by a
/// name that someone has given it, and else by its voxels; if the old map is no more, by its value.
BoneOrigins follow_label_map(const std::vector<BoneSource>& old, const CorrectedMap& map,
                             std::vector<BoneSource>& bones, const Job& job);

}  // namespace bonetrack
