#pragma once

#include "libtracker/synthetic/labelled_ct.h"
#include "libtracker/synthetic/limb_options.h"
#include "libtracker/synthetic/synthetic.h"

namespace bonetrack {

struct LimbTrial {
  /// Each bone is cropped, has `scan.ct` as its scan, and shares its coordinate system: that of a TIFF stack.
  SyntheticTrial made{};
  /// What the tracker gets, in Hounsfield units with the negative ones as 0. Its bones are the listed ones.
  LabelledCt scan{};
};

/// X-ray video of all that a CT holds, in two cameras. `source` must have a right-handed grid with square
/// corners. Throws InputError for a request that cannot be met.
LimbTrial synthesize_limb(const LabelledCt& source, const LimbOptions& options);

}  // namespace bonetrack
