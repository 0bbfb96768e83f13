#pragma once

#include "libtracker/estimation/passes.h"

namespace bonetrack {

/// Eases apart bones that pass through each other. The penalty is soft and weighed against what the images
/// say, so it only moves a bone in directions that they leave open: even marker-based poses of neighbouring
/// bones overlap by a millimetre.
void ease_contacts(const Trial& trial, const Survey& survey, Tracks& tracks);

}  // namespace bonetrack
