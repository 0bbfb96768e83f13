#pragma once

#include "libtracker/estimation/passes.h"

namespace bonetrack {

/// A report on each pose of `tracks` that the survey has reached, by frame. The poses may be the survey's
/// own, or come from elsewhere: from keys, or from another cost.
std::vector<PoseReport> judge_poses(const Trial& trial, const Models& models, const Survey& survey,
                                    const Tracks& tracks);

/// Whether a flag names a rival pose, which judging a held key can neither find nor rule out.
bool comes_of_a_search(const std::string& flag);

}  // namespace bonetrack
