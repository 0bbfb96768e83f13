#pragma once

// How every command takes its trial and its poses, and saves the poses that it finds.

#include <optional>

#include "app/cli/frame/command.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"

namespace bonetrack::cli {

/// `own`, then --calibration-unit, --frame-rate and --relink, which `open_project` reads.
std::vector<Option> with_trial_options(std::vector<Option> own);
/// `own`, then --track, --track-unit, --track-angles and --track-layout, which `read_poses` reads.
std::vector<Option> with_pose_options(std::vector<Option> own);
/// --save-as, which `save_poses` reads.
Option save_as_option();

/// Changes a project as the trial options say.
void apply_trial_options(const Arguments& arguments, Project& project);
/// A .cfg or a project, with the trial options applied.
Project open_project(const Arguments& arguments, const std::filesystem::path& file);

/// Gives the cameras the .vie files of a repeated option: one for all, or one each.
void apply_filter_files(const std::vector<std::filesystem::path>& files, Project& project);

/// A .tra, an XMALab CSV or a project's track, as the pose options say.
TrackFile read_poses(const Arguments& arguments, const std::filesystem::path& file);

/// The poses of the file that the option `flag` names, or else of the project's own track; empty if there is
/// neither. There is one track for each bone, as long as the trial. A file may hold only the `chosen` bones.
std::optional<Tracks> given_poses(const Arguments& arguments, const std::string& flag, const Project& project,
                                  const Trial& trial, const std::vector<int>& chosen = {});
/// The same, but throws InputError if there are none.
Tracks required_poses(const Arguments& arguments, const std::string& flag, const Project& project,
                      const Trial& trial, const std::vector<int>& chosen = {});

/// The project that takes a track saved in `file`: an existing one keeps all that it holds.
Project receiving_project(const std::filesystem::path& file, const Project& project);
/// Throws now what `save_poses` would throw after a long job.
void check_poses_can_be_saved(const std::filesystem::path& file, const Project& project);
/// By the extension: a .csv is XMALab's, and a .bonetrack gets the poses as a track with `settings` as their
/// record. Anything else is a .tra.
void save_poses(const Arguments& arguments, const std::filesystem::path& file, const Project& project,
                const Tracks& tracks, const PoseSettings& settings);

LengthUnit length_unit(const Arguments& arguments, const std::string& flag);
std::vector<std::string> bone_names(const Project& project);

}  // namespace bonetrack::cli
