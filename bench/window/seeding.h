#pragma once

#include "ui/driver/driver.h"

namespace bonetrack::ui {

/// Segments a CT in the window, and clicks a seed into each bone of `labels`. Prints the times, and returns
/// whether the first is under 30 s, and each seed shows its effect in under 2 s. With a `picture`, the window
/// is saved there at the end.
bool measure_seeding(const Driver& user, const std::filesystem::path& ct, const std::filesystem::path& labels,
                     const QString& picture);

}  // namespace bonetrack::ui
