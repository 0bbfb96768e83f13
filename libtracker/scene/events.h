#pragma once

#include <map>
#include <string>
#include <vector>

namespace bonetrack {

/// By name, the frames at which it happens, in order. They may lie between two frames, or outside the trial.
using Events = std::map<std::string, std::vector<double>>;

}  // namespace bonetrack
