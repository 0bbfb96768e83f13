#pragma once

#include <optional>
#include <span>
#include <vector>

#include "libtracker/estimation/limits.h"

namespace bonetrack {

/// The frames of a video in which a bone has slipped out of its joints. `stretches` says by how many pixels
/// it lies from where its neighbours put it, where that is known. A joint may bend far and fast, but it does
/// not change in a single step; so the frames on the stretched side of such a step have slipped.
std::vector<bool> slips_of(std::span<const std::optional<double>> stretches, const FitLimits& limits);

}  // namespace bonetrack
