#pragma once

// What the words above a table of numbers give away about it.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libtracker/io/input/table.h"
#include "libtracker/io/tracks/track_file.h"

namespace bonetrack {

/// "3D points" or "2D points" where the row heads the coordinates of markers, as in XMALab's exports.
std::optional<std::string> points_headed_by(const Rows& rows);

/// Why the row casts doubt on reading the table as a .tra; empty if it does not.
std::string doubt_about_heading(const Rows& rows);

/// Where the lines above a table of `width` values speak against reading it in `layout`.
std::vector<std::string> doubts_about_columns(std::span<const std::string_view> headings,
                                              const TrackLayout& layout, std::size_t width);

}  // namespace bonetrack
