#pragma once

#include "libtracker/estimation/accuracy.h"

namespace bonetrack::cli {

/// A line for each stretch of suspect frames.
std::string review_text(const Trial& trial, const std::vector<PoseReport>& poses);

/// Some lines for people: how many poses were found, and which frames to review.
std::string summary_text(const Trial& trial, const TrackResult& result);

std::string accuracy_text(const Accuracy& accuracy);

}  // namespace bonetrack::cli
