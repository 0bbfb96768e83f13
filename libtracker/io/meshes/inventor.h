#pragma once

#include "libtracker/io/input/text.h"
#include "libtracker/scene/length_unit.h"
#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// The faces of an Open Inventor or VRML scene, in mm and with its transforms applied. Lengths are in `unit`
/// until a Units node says otherwise.
Mesh parse_inventor(const Text& text, LengthUnit unit = LengthUnit::kMillimetre);

}  // namespace bonetrack
