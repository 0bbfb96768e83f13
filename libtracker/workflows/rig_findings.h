// What a user is told of the cameras' calibration and timing.
#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/scene/finding.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// What is wrong with the cameras, by what a run has `measured` of each; nothing if they are sound. `applied`
/// is the rig that the run's poses have.
std::vector<Finding> rig_findings(const Trial& trial, const std::vector<CameraReport>& measured,
                                  const SharedRig& applied);

/// Makes the project say what one of those findings has measured.
void state_correction(const Finding& finding, const Trial& trial, const std::vector<CameraReport>& measured,
                      const SharedRig& applied, Project& project);

/// Whether the correction is so small that its poses may be used with the cameras as given.
bool is_sound(const SharedRig& rig);

/// For poses that go on without their rig: warns unless that is sound. `place` names where they go.
void warn_of_lost_rig(const std::string& place, const std::vector<SharedRig>& rigs, const Job& job);

/// Warns if the rig moves a camera in time, which `place` cannot hold.
void warn_of_lost_timing(const std::filesystem::path& place, const SharedRig& rig, const Job& job);

/// Such as "camera 0 by 0.3 pixels, camera 1 by 2.4 pixels and +0.50 frames".
std::string correction_text(const Rig& rig);

}  // namespace bonetrack
