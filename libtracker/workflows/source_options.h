#pragma once

// The options of one camera and of one bone. `new` takes them as lists, and the window has a card for each.

#include "libtracker/scene/project.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

void declare(OptionTable& table, CameraSource& camera);
void declare(OptionTable& table, BoneSource& bone);

}  // namespace bonetrack
