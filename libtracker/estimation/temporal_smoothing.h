#pragma once

#include "libtracker/estimation/measurement.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

/// The temporal smoothing of one bone: a pose for each frame in which it was seen. Each direction is smoothed
/// as much as its own noise calls for, and no pose moves further than its uncertainty allows, so an impact
/// that the images show clearly stays.
Track smoothed_over_time(std::span<const Measurement> measurements, const Vec3& centre, const Shape& shape);

}  // namespace bonetrack
