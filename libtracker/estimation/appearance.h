// What a trial may leave to its images: their polarity, and what its meshes and masks are made of.
#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/plan.h"
#include "libtracker/estimation/survey.h"

namespace bonetrack {

/// Whether the frames that the survey has reached fit so well that the appearance is beyond doubt.
bool is_borne_out(const Trial& trial, const Plan& plan, const Survey& survey, const FitLimits& limits);

/// One in which a bone has a start, or else the middle one, where the bones are likeliest to be in view.
int frame_to_try(const Plan& plan);

/// Tries the other polarities and materials in that frame; with `doubts_stated`, also a polarity that is
/// stated.
Appearance find_appearance(gpu::Device& device, const Trial& trial, const Plan& plan, const FitLimits& limits,
                           const Job& job, bool doubts_stated = false);

/// The appearance that a trial has as it is loaded.
Appearance given_appearance(const Trial& trial, std::span<const int> bones);

Trial with_appearance(Trial trial, const Appearance& appearance);

}  // namespace bonetrack
