#pragma once

#include "libtracker/estimation/frame_faults.h"
#include "libtracker/estimation/measurement.h"
#include "libtracker/estimation/plan.h"
#include "libtracker/registration/descent.h"

namespace bonetrack {

/// Everything that the images say of a trial.
struct Survey {
  Measurements measurements{};
  NestedVolumes nested_volumes{};
  FrameFaults faults{};
  /// With Cost::kHausdorff: the poses that have the least of it, and that distance, by bone and frame.
  std::map<std::pair<int, int>, std::pair<Pose, double>> outline_fits{};
};

/// Goes through the frames a window at a time: the coarse levels frame by frame, then the finest for the
/// whole window at once. A second pass goes back over whatever the first left suspect.
Survey run_passes(Matcher& matcher, const Plan& plan, const TrackOptions& options, const Job& job);

}  // namespace bonetrack
