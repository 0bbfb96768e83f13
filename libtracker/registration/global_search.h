#pragma once

#include "libtracker/base/job.h"
#include "libtracker/registration/descent.h"
#include "libtracker/registration/global_search_views.h"

namespace bonetrack {

/// Rough poses for a bone with no start, the best first: some thousand orientations are each tried at every
/// position in the images, or in its region.
std::vector<Candidate> search_globally(Matcher& matcher, const SearchTarget& target, std::size_t count,
                                       const Job& job = {});

}  // namespace bonetrack
