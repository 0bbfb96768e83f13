#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Refines or measures the attempts at the finest level, each under what `cost` means for its bone, with
/// verdicts. Cost::kAuto takes windows for a CT bone, since they leave out the slopes of what overlaps it,
/// and gradients for an implant, which has only its outline.
void refine_finest(Matcher& matcher, std::span<Attempt> attempts, Cost cost);

/// The cost of attempts that are measured in slot 0, by attempt and camera; empty where a camera does not see
/// the bone.
std::vector<std::optional<double>> match_costs(Matcher& matcher, std::vector<Attempt> attempts, Cost cost);

}  // namespace bonetrack
