#pragma once

#include "libtracker/estimation/accuracy.h"

namespace bonetrack::cli {

/// The content of --report. `total_seconds` is that of the whole command. With `truth`, each pose has its
/// error.
std::string report_json(const Trial& trial, const TrackOptions& options, const TrackResult& result,
                        const std::optional<Tracks>& truth, const gpu::Device& device, double total_seconds);

/// Some lines for people: how many poses were found, and which frames to review.
std::string summary_text(const Trial& trial, const TrackResult& result);

std::string accuracy_text(const Accuracy& accuracy);

}  // namespace bonetrack::cli
