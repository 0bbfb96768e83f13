#pragma once

#include "libtracker/scene/finding.h"
#include "ui/model/session.h"

namespace bonetrack::ui {

/// Starts a task that looks for mistakes in the open trial's set-up.
void check_setup(Session& session);

/// One notice, with a button that mends the trial as one step of undo where that is possible.
void tell_of_findings(Session& session, const std::vector<Finding>& findings);

}  // namespace bonetrack::ui
