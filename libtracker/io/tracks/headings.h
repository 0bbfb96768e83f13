#pragma once

// What the words above a table of numbers give away about it.

#include <optional>
#include <string>

#include "libtracker/io/input/table.h"

namespace bonetrack {

/// "3D points" or "2D points" where the row heads the coordinates of markers, as in XMALab's exports.
std::optional<std::string> points_headed_by(const Rows& rows);

/// Why the row may be a frame and no title; empty if it is clearly one.
std::string doubt_about_heading(const Rows& rows);

/// Whether the line starts with #, % or //. NumPy and Octave write a header so.
bool is_comment(std::string_view line);

/// The comments, without their marks, and each on the line that it had.
Text comments_of(const Text& text);

/// Whether the line has a name for each of `width` columns, and so is no remark.
bool names_columns(std::string_view line, std::size_t width);

}  // namespace bonetrack
