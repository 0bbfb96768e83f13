// A box cut from a CT as it is, with the tissue and the parts of other bones around the one that is meant.
#pragma once

#include "libtracker/scene/volume.h"

namespace bonetrack {

/// Whether the volume is not 0 on much of each of its faces, as no segmented bone is.
bool is_raw_crop(const Volume& volume);

/// The faces of the box would cast edges that no image has, so its content fades out towards them.
Volume faded(Volume crop);

}  // namespace bonetrack
