#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Reads a .cfg or a .bonetrack file, and none of the files that it names.
Project read_project(const std::filesystem::path& file, const Job& job);

/// Opens the calibrations, videos and bones of a project. Frames are decoded later, on demand.
Trial load_trial(const Project& project, const Job& job);
Trial load_trial(const std::filesystem::path& file, const Job& job);

/// The project's frames a second, or else those of the first video that states them.
std::optional<double> frame_rate_of(const Trial& trial);
/// For work in seconds, which must never assume a rate: throws InputError, asking for it, if there is none.
double required_frame_rate(const Trial& trial);

}  // namespace bonetrack
