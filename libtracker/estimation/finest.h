#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Refines or measures the hypotheses at the finest level, each under what `cost` means for its bone, with
/// linearisations. Cost::kAuto takes windows for a CT bone, since they leave out the slopes of what overlaps
/// it, and gradients for an implant, which has only its outline.
void refine_finest(Matcher& matcher, std::span<Hypothesis> hypotheses, Cost cost);

/// The cost of hypotheses that are measured in slot 0, by hypothesis and camera; empty where a camera does
/// not see the bone.
std::vector<std::optional<double>> match_costs(Matcher& matcher, std::vector<Hypothesis> hypotheses,
                                               Cost cost);

}  // namespace bonetrack
