#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Refines or measures the hypotheses at the finest level, each under what `cost` means for its bone, with
/// linearisations.
void refine_finest(Matcher& matcher, std::span<Hypothesis> hypotheses, Cost cost, double parallax_spring = 0);

/// The cost of hypotheses that are measured in slot 0, by hypothesis and camera; empty where a camera does
/// not see the bone.
std::vector<std::optional<double>> match_costs(Matcher& matcher, std::vector<Hypothesis> hypotheses,
                                               Cost cost);

}  // namespace bonetrack
