#pragma once

#include "libtracker/workflows/track_output.h"

namespace bonetrack {

/// Which bones of the inputs are taken, and what they are called.
struct JoinSettings {
  std::optional<std::string> names{};
  std::optional<std::string> bones{};
};
void declare(OptionTable& table, JoinSettings& settings);

/// The bones of all the files side by side. One that its file does not name is named after the file.
PoseFile join_poses(const std::vector<PoseFile>& files, const JoinSettings& settings);

/// What importing the poses adds to a track of the trial. Those without settings get the file's name.
TrackUpdate import_poses(const PoseFile& poses, const Loaded& loaded, const Job& job,
                         const std::vector<int>& chosen = {});

/// Writes poses in another format, or merges them into the track `track_name` of a project that exists.
void convert_poses(const PoseFile& poses, const std::filesystem::path& output, const TrackFormat& format,
                   const std::string& track_name, RunFiles& files, const Job& job);

}  // namespace bonetrack
