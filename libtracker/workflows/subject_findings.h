// What the run of a subject's trial has found wrong with its set-up, as the subject's user needs it.
#pragma once

#include "libtracker/scene/finding.h"
#include "libtracker/scene/subject.h"

namespace bonetrack {

/// Makes its command one that changes the subject. One that concerns the timing or the place of a camera,
/// which each trial may have of its own, still changes the project.
void address_to_subject(Finding& finding, const Subject& subject, const SubjectTrial& trial);

/// Where a mistake has made all poses of a bone suspect, their flags name it in place of its symptoms.
void name_mistakes(const std::vector<Finding>& findings, NamedTrack& results);

}  // namespace bonetrack
