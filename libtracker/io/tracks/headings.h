#pragma once

// What the words above a table of numbers give away about it.

#include <optional>
#include <string>

#include "libtracker/io/input/table.h"

namespace bonetrack {

/// "3D points" or "2D points" where the row heads the coordinates of markers, as in XMALab's exports.
std::optional<std::string> points_headed_by(const Rows& rows);

/// Why the row casts doubt on reading the table as a .tra; empty if it does not.
std::string doubt_about_heading(const Rows& rows);

}  // namespace bonetrack
