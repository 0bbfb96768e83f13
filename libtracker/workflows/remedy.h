// The command that mends what was found.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/finding.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

/// Gives each finding that has no remedy in words the `bonetrack new --from` command that turns `given` into
/// `mended`. All get the same, so that any one of them makes the trial track.
void give_remedy(std::vector<Finding>& findings, const Project& given, const Project& mended);

/// The project as the finding's command would leave it, before its files are opened.
Project with_remedy(Project project, const Finding& finding, const Job& job);

}  // namespace bonetrack
