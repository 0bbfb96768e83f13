// Naming the mistakes of a trial's set-up.
#pragma once

#include "libtracker/estimation/options.h"
#include "libtracker/scene/finding.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

/// A trial that was made in memory has none, and so can be neither checked nor mended.
bool has_files(const Loaded& loaded);

/// Tries the likely mistakes on a few frames, and returns those that the images bear out, the likeliest
/// first; none if it was stopped. Of `options` the bones, the frames, the start and the threads count. Throws
/// InputError.
/// If a run has found the bones to fit, with the appearance `fitting`, only the lens, the sizes and the rig
/// are tried.
std::vector<Finding> check_setup(gpu::Device& device, const Loaded& loaded, const TrackOptions& options,
                                 const Job& job, const std::optional<Appearance>& fitting = {});

/// What a run has itself found of the images' polarity and of the rig, with the command that states it.
std::vector<Finding> findings_of_run(const Loaded& loaded, const TrackResult& result,
                                     const SharedRig& applied);

/// The same for a trial that has no files, with remedies in words.
std::vector<Finding> bare_findings(const Trial& trial, const TrackResult& result, const SharedRig& applied);

}  // namespace bonetrack
