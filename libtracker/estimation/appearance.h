// What a trial may leave to its images: their polarity, and what its meshes and masks are made of.
#pragma once

#include "libtracker/estimation/limits.h"
#include "libtracker/estimation/plan.h"
#include "libtracker/estimation/survey.h"

namespace bonetrack {

/// Whether the frames that the survey has reached fit so well that the polarity is beyond doubt.
bool bears_out_polarity(const Trial& trial, const Plan& plan, const Survey& survey, const FitLimits& limits);

/// With the survey's poses as starts in its first frame, if they all convince, so that no search is repeated.
Plan started_where_found(Plan plan, const Survey& survey, const FitLimits& limits);

/// One in which a bone has a start, or else the middle one, where the bones are likeliest to be in view.
int frame_to_try(const Plan& plan);

/// The cameras whose other polarity is tried.
enum class Polarities : std::uint8_t { kNone, kOpen, kAll };

/// Tries those, and both materials, in that frame.
Appearance find_appearance(gpu::Device& device, const Trial& trial, const Plan& plan, const FitLimits& limits,
                           const Job& job, Polarities tried);

/// The appearance that a trial has as it is loaded.
Appearance given_appearance(const Trial& trial, std::span<const int> bones);

Trial with_appearance(Trial trial, const Appearance& appearance);

}  // namespace bonetrack
