#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bonetrack {

/// Numbers the images of a recording from 0 by their ascending times, leaving out the numbers of those that
/// were dropped. `resolution` is that to which the times were rounded.
std::vector<std::int64_t> numbers_from_times(std::span<const double> times, double resolution);

}  // namespace bonetrack
