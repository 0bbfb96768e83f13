#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/survey.h"

namespace bonetrack {

/// From a hypothesis's linearisations, for each camera that sees it. The images are left for the caller to
/// number.
std::vector<ViewEvidence> view_evidence(const Hypothesis& hypothesis, const Vec3& centre,
                                        const FitLimits& limits);

}  // namespace bonetrack
