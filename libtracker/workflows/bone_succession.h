// Which segment of a corrected label map each bone of a subject or a trial has become.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/subject_change.h"

namespace bonetrack {

struct CorrectedMap {
  std::filesystem::path ct{};
  std::filesystem::path labels{};  ///< A map, or a folder of masks.
  bool takes_all = false;          ///< Also the segments that were left out of the old map.
  bool spares_other_maps = true;   ///< Bones stay whose own map has nothing in common with this one.
  bool keeps_values = false;       ///< As one that `segment` has written over the old map does.
};

/// As `origins_of`, but bones of one CT that are cut with other maps in the two lists are known as below.
BoneOrigins trace_bones(const std::vector<BoneSource>& bones, const std::vector<BoneSource>& earlier,
                        const Job& job);

/// `bones` have one for each segment of the map. Each that is one of `old` gets that bone's name, unless the
/// map has renamed it, and those that `old` had left out of its own map are removed. A segment is known by
/// its voxels, and else by a name that someone has given it. If the old map is no more, one with no name is
/// known by its value, and InputError is thrown if a bone may have been renamed.
BoneOrigins follow_label_map(const std::vector<BoneSource>& old, const CorrectedMap& map,
                             std::vector<BoneSource>& bones, const Job& job);

struct Successors {
  std::vector<BoneSource> bones{};
  BoneOrigins origins{};
  std::vector<int> gone{};  ///< The old bones that the map has replaced or dropped.
};

/// The same for each of `picked`, which are some of the segments of `labels`. The others count too, so that
/// none of these takes their place. All are of one CT, whose geometry they get from `old` if they have none.
Successors follow_into_picked(const std::vector<BoneSource>& old, const std::filesystem::path& labels,
                              const std::vector<BoneSource>& picked, bool keeps_values, const Job& job);

/// What bones that are cut from one CT are corrected from: their folder of masks, or the map of most of them.
std::filesystem::path label_map_of(const std::vector<BoneSource>& bones);

}  // namespace bonetrack
