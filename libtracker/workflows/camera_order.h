// Whether the names of a trial's videos agree with what a subject knows of their cameras' order.
#pragma once

#include "libtracker/scene/subject.h"
#include "libtracker/workflows/recording_names.h"

namespace bonetrack {

/// A warning if the calibrations are named after the same cameras as the videos, but in another order.
std::string crossed_names(const SubjectRig& rig, const std::vector<std::filesystem::path>& videos);

/// Puts each trial's videos in the order that most of the rig's `known` trials have for the same camera
/// names, and says so in the notes. An order that `is_stated` by the user stays, and only gets the note.
void follow_rig_order(const std::vector<SubjectTrial>& known, bool is_stated, PairedRecordings& pairing);

}  // namespace bonetrack
