// Every correction of a segmentation is a change of its seeds. Each function is given the seeds and what they
// have made, and throws InputError for a request that makes no sense.
#pragma once

#include "libtracker/segmentation/segmenter.h"

namespace bonetrack::ui {

using Seeds = std::vector<Seed>;

/// A bone that has this name already keeps it, and gets only a part of the one that is `clicked`, if that has
/// a name too. `clicked` is null for none.
void add_seed(Seeds& seeds, const Segmentation& made, const Seed& seed, const Label* clicked);
void rename_label(Seeds& seeds, const Segmentation& made, const std::string& name,
                  const std::string& new_name);
void merge_labels(Seeds& seeds, const Segmentation& made, const std::string& kept, const std::string& joined);
void drop_label(Seeds& seeds, const Segmentation& made, const std::string& name);
/// The part around `kept` keeps the name. Returns that of the other.
std::string split_label(Seeds& seeds, const Segmentation& made, const std::string& name, const Vec3& kept,
                        const Vec3& parted);

}  // namespace bonetrack::ui
