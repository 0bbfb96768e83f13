// Judging poses that are given.
#pragma once

#include "libtracker/workflows/open.h"
#include "libtracker/workflows/tools.h"
#include "libtracker/workflows/track.h"

namespace bonetrack {

struct JudgeSettings {
  std::optional<PoseError> tolerance{};  ///< Unset: the one that the poses were last judged with.
};
void declare(OptionTable& table, JudgeSettings& settings);

/// Judges the selected poses against the images as they are, each with its own rig. The update changes only
/// their quality, and the record has the settings that they were made with. Throws InputError if there is no
/// pose.
Tracked judge(gpu::Device& device, const Trial& trial, const NamedTrack& track, const Selection& selection,
              const JudgeSettings& settings, const Job& job);

/// Judges the track `name` of a project, and saves the flags in its file. With no name it judges the current
/// track and any other that has unchecked poses. Returns each track that was finished, by its name.
std::vector<std::pair<std::string, TrackRecord>> judge_project(const Loaded& loaded, const std::string& name,
                                                               const Selection& selection,
                                                               const JudgeSettings& settings, RunFiles& files,
                                                               const Tools& tools);

}  // namespace bonetrack
