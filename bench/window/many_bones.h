#pragma once

#include "ui/driver/driver.h"

namespace bonetrack::ui {

/// Reviews a synthetic trial of 30 bones and 2,000 frames, which it writes in `folder`. Returns whether the
/// event loop never stalled.
bool measure_many_bones(Driver& user, const std::filesystem::path& folder);

}  // namespace bonetrack::ui
