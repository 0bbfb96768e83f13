#pragma once

#include <string>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

/// The files and folders that the project names and that are not there.
std::vector<std::filesystem::path> missing_files(const Project& project);

/// Looks for each missing file under `folder` by the trailing part of its path, and warns of each one found.
void relink(Project& project, const std::filesystem::path& folder, const Job& job);

/// Loads what SlicerAutoscoperM keeps beside a .cfg, where it is there: xParameters/control_settings.vie, and
/// Tracking/TRIAL_BONE.tra as the track "Tracking".
void load_slicer_files(Project& project, const Job& job);

}  // namespace bonetrack
