#pragma once

#include "libtracker/estimation/options.h"

namespace bonetrack {

/// The main job. Throws InputError, and gpu::DeviceError.
TrackResult track(gpu::Device& device, const Trial& trial, const TrackOptions& options, const Job& job = {});

}  // namespace bonetrack
