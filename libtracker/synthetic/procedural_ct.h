#pragma once

#include "libtracker/synthetic/labelled_ct.h"

namespace bonetrack {

/// The six bones of `procedural_model` in flesh, as a scanner would show them.
LabelledCt procedural_ct();

}  // namespace bonetrack
