#pragma once

#include "libtracker/estimation/plan.h"

namespace bonetrack {

struct ClassicPass {
  Tracks tracks{};
  std::map<std::pair<int, int>, double> costs{};  ///< By bone and frame, where the bone was in view.
};

/// The swarm or the simplex, frame by frame from `plan.starts`. A bone with no start at all is left out.
ClassicPass run_classic(gpu::Device& device, const Trial& trial, const Plan& plan,
                        const TrackOptions& options, const Job& job);

}  // namespace bonetrack
