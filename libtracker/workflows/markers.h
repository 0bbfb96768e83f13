// A trial's C3D as a table, with a row for each of the trial's frames.
#pragma once

#include "libtracker/workflows/result_output.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

struct MarkerSettings {
  std::vector<std::string> only{};
};
void declare(OptionTable& table, MarkerSettings& settings);

struct CaptureTable {
  /// By the label of a figure's panel, curves that are named after their marker, plate or channel.
  std::vector<std::pair<std::string, Curves>> panels{};
  Curves curves{};

  [[nodiscard]] Curves columns() const { return curves; }
};

/// `track` may be empty.
CaptureTable capture_table(const Loaded& loaded, const NamedTrack& track,
                           const std::optional<FrameRange>& frames, const MarkerSettings& settings,
                           const Job& job);

Figure figure_of(const CaptureTable& table, const Loaded& loaded, const Job& job);

}  // namespace bonetrack
