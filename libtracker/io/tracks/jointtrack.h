#pragma once

// JointTrack's and JTML's poses: x, y, z, then the angles about z, x and y in degrees, with R = Rz Rx Ry.

#include <span>
#include <string>

#include "libtracker/io/input/table.h"
#include "libtracker/scene/length_unit.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

/// .jts, .jtak or .jtap.
bool is_jointtrack_name(const std::filesystem::path& file);
/// Whether a row above the numbers is JointTrack's title or header. Throws InputError for the title of
/// another order of angles.
bool is_jointtrack_heading(const Rows& rows);
/// JTML starts the row of a frame that has no pose with a word.
bool is_unsolved_row(const Rows& rows);

Pose pose_from_jointtrack(std::span<const double> six);
std::string format_jointtrack(const Track& track, LengthUnit unit = LengthUnit::kMillimetre);

}  // namespace bonetrack
