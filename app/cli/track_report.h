#pragma once

#include "libtracker/estimation/accuracy.h"

namespace bonetrack::cli {

/// A line for each stretch of suspect frames.
std::string review_text(const Trial& trial, const std::vector<PoseReport>& poses);

/// Some lines for people: how many poses were found, which frames to review, and the cameras' correction.
std::string summary_text(const Trial& trial, const TrackResult& result, const SharedRig& rig);

std::string accuracy_text(const Accuracy& accuracy);

}  // namespace bonetrack::cli
