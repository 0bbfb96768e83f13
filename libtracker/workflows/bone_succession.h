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

struct Successor {
  BoneSource bone{};
  std::optional<int> origin{};  ///< Its index among the old bones.
};

/// The same for each of `picked`, which are some of the segments of `labels`. The others count too, so that
/// none of these takes their place. All are of one CT, whose geometry they get from `old` if they have none.
std::vector<Successor> follow_into_picked(const std::vector<BoneSource>& old,
                                          const std::filesystem::path& labels,
                                          const std::vector<BoneSource>& picked, const Job& job);

}  // namespace bonetrack
