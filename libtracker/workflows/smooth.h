#pragma once

#include "libtracker/analysis/compare.h"
#include "libtracker/analysis/smooth.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

struct SmoothSettings {
  std::optional<double> cutoff_hz{};
  int order = SmoothOptions{}.order;
  int longest_gap = SmoothOptions{}.longest_gap;
  bool fill_only = false;
};
void declare(OptionTable& table, SmoothSettings& settings);

struct Smoothed {
  /// The selected bones and frames, with the other bones as its background. Flags and uncertainties stay with
  /// their frames, since a filter mends no wrong pose. Locks do not.
  TrackUpdate update{};
  Curves residuals{};                                 ///< The raw track less the smooth one.
  std::vector<std::pair<int, Comparison>> changes{};  ///< The same in a few figures, by bone.
};

Smoothed smooth(const Loaded& loaded, const NamedTrack& raw, const Selection& selection,
                const SmoothSettings& settings, const Job& job);

/// For a result that was made from the project's track `name`, and is to go into it: throws InputError if it
/// would replace any poses but copies.
void check_raw_poses_are_kept(const Project& project, const std::string& name, const TrackUpdate& update);

}  // namespace bonetrack
