#pragma once

#include "libtracker/estimation/passes.h"

namespace bonetrack {

/// A report on each pose of `tracks` that the survey has reached, by frame. The poses may be the survey's
/// own, or come from elsewhere: from keys, or from another cost.
std::vector<PoseReport> judge_poses(const Trial& trial, const Models& models, const Survey& survey,
                                    const Tracks& tracks);

}  // namespace bonetrack
