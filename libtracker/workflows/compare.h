#pragma once

#include "libtracker/analysis/compare.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

struct CompareSettings {
  PoseError limits{1, 2};
};
void declare(OptionTable& table, CompareSettings& settings);

struct Compared {
  std::vector<std::pair<int, Comparison>> bones{};
  Curves differences{};  ///< The second track less the first.
};

/// Throws InputError if no selected bone has a pose in both tracks in any frame.
Compared compare(const Loaded& loaded, const NamedTrack& first, const NamedTrack& second,
                 const Selection& selection, const CompareSettings& settings, const Job& job);

}  // namespace bonetrack
