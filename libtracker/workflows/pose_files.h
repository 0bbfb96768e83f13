// Poses from files and projects, fitted to a trial.
#pragma once

#include "libtracker/io/tracks/track_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

/// How poses are read.
struct PoseFileSettings {
  std::string track{};  ///< Of a project; empty for its current one.
  std::string unit = "mm";
  std::optional<std::string> angles{};
  std::string layout = "auto";
  std::optional<std::string> repeated_poses{};
};
void declare(OptionTable& table, PoseFileSettings& settings);

/// Poses in the order of their file. Those of a project come with their flags, locks and settings.
struct PoseFile {
  std::filesystem::path file{};
  NamedTrack track{};
  std::vector<std::string> names{};  ///< One for each bone, or none.
  TrackLayout layout{};
  TrackInputs inputs{};  ///< What a project's poses belong to.
  TrackOrigin origin = TrackOrigin::kAutoscoper;
  std::optional<double> frame_rate{};  ///< Only a C3D states it.
};

/// A .tra, an XMALab CSV, a .jts, a C3D's ROTATION group or a project's track. The file becomes an input of
/// the run, in that `role`.
PoseFile read_poses(const std::filesystem::path& file, const PoseFileSettings& settings,
                    const std::string& role, RunFiles& files, const Job& job);
/// Of a project in memory.
PoseFile poses_of(const Project& project, const std::string& track_name);

/// The poses with a track for each bone of the trial. A file may hold only the `chosen` bones. Those of
/// another project follow the difference between its inputs and the trial's. A file that is longer than the
/// videos is refused, and a project's track, which may be so after a change of video, gets a warning.
NamedTrack fit_poses(const PoseFile& poses, const Loaded& loaded, const Job& job,
                     const std::vector<int>& chosen = {});

/// The poses of `file`, fitted, or with an empty path those of the project's own track; nothing if it has
/// none.
std::optional<NamedTrack> given_poses(const std::filesystem::path& file, const std::string& role,
                                      const PoseFileSettings& settings, const Loaded& loaded,
                                      const std::vector<int>& chosen, RunFiles& files, const Job& job);

/// Stands in for the trial of poses that come without one.
Loaded loaded_from(const PoseFile& poses, std::optional<double> frame_rate);

/// For a format that holds no flags: warns if any of the poses is suspect.
void warn_of_lost_flags(const std::filesystem::path& file, const NamedTrack& track, const Job& job);

}  // namespace bonetrack
