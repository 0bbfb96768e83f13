#pragma once

#include "libtracker/estimation/plan.h"
#include "libtracker/registration/descent.h"

namespace bonetrack {

/// A listed bone that is a part of another listed bone.
struct Part {
  int whole = 0;
  Pose whole_from_part{};
};

/// Among `pairs` of (part, whole), by the part's index. A part shows in the two volumes' values, or in
/// starting poses that put it inside.
std::map<int, Part> find_parts(const Trial& trial, const Models& models, const Plan& plan,
                               std::span<const std::pair<int, int>> pairs);

NestedVolumes nested_volumes_of(const std::map<int, Part>& parts);

}  // namespace bonetrack
