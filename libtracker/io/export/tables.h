#pragma once

#include <optional>
#include <string>

#include "libtracker/scene/curve.h"

namespace bonetrack {

/// A row for each frame: its number, its time if the rate is known, and each curve's value or NaN.
std::string format_csv(const Curves& curves, std::optional<double> frame_rate);

/// An OpenSim motion file, in metres and degrees. Frames with no value at all are left out. Characters that
/// OpenSim does not take in a coordinate's name become underscores, and a heading that would then repeat
/// another ends in _2.
std::string format_mot(const Curves& curves, double frame_rate);

/// Adds `curves` to `all`, with `owner` and an underscore before each name.
void append_curves(Curves& all, const std::string& owner, Curves curves);

}  // namespace bonetrack
