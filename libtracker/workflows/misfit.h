// What a run's flags and costs say of the trial's set-up.
#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// The border of a mask or a surface is too rough a guess at that of the bone to tell its size.
bool has_ct_densities(const Bone& bone);

/// Those whose flags mostly say that they do not fit.
std::vector<int> bad_bones(const TrackResult& result);
/// Also those that fit far worse than all others.
std::vector<int> ill_fitting_bones(const TrackResult& result);
/// Whether every pose has a rival that fits almost as well.
bool is_all_in_doubt(const TrackResult& result);

/// Of one bone, or of all. A pose that was not found costs 1.
double mean_cost(const TrackResult& result, std::optional<int> bone = {});

/// Without those that do not fit.
Tracks trusted_poses(const TrackResult& result);

}  // namespace bonetrack
