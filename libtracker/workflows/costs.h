#pragma once

#include "libtracker/workflows/track.h"

namespace bonetrack {

struct PoseCost {
  int frame = 0;
  int bone = 0;
  int camera = 0;
  std::optional<double> cost{};  ///< Empty where the camera does not see the bone.
};

/// The cost of every selected pose with its rig, by frame, bone and camera, each bone on its own. Frames that
/// cannot be read are left out, with a warning, and so is an image of a moment that the track does not reach.
std::vector<PoseCost> costs_of(gpu::Device& device, const Trial& trial, const NamedTrack& track,
                               const Selection& selection, Cost cost, const Job& job = {});

/// The table frame, bone, camera, cost. Each front end has its own text for a bone that is `out_of_view`.
std::string format_costs(const std::vector<PoseCost>& costs, const std::string& out_of_view);

struct CostSettings {
  Cost cost = Cost::kAuto;
};
void declare(OptionTable& table, CostSettings& settings);

}  // namespace bonetrack
