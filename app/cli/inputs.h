// How every command names its trial and its poses.
#pragma once

#include <initializer_list>

#include "app/cli/frame/command.h"
#include "libtracker/workflows/pose_files.h"

namespace bonetrack::cli {

using Options = std::vector<Option>;

Options joined(std::initializer_list<Options> lists);
Option output_option(const std::string& value_name, const std::string& help, bool required = true);
Option json_option();
Option poses_option();

/// TRIAL, then `own`, then the selection, the filters, and the options for trials, poses and devices.
Options with_scene_options(const Options& own);
/// INPUT, then `own`, then --poses, --frames and the options for trials and poses.
Options with_result_options(const Options& own);

/// PROJECT, then `own`, then --track.
Options with_project_options(const Options& own);

/// A workflow's settings, as the command line gives them.
template <class Settings>
Settings settings_of(const Arguments& arguments) {
  return settings_from<Settings>(arguments.given());
}

/// Empty if the option was not given.
std::filesystem::path given_path(const Arguments& arguments, const std::string& flag);

/// What a command works on.
struct Inputs {
  RunFiles files{};
  Loaded loaded{};
  Selection selection{};
  NamedTrack track{};
};

/// TRIAL and the selection, without poses.
Inputs read_scene(const Arguments& arguments);
/// The poses of the file that the option `flag` names, or else the project's own, if it has any.
std::optional<NamedTrack> read_given_poses(const Arguments& arguments, const std::string& flag,
                                           Inputs& inputs);
/// Those of --poses, or the project's own, which must be there.
NamedTrack read_required_poses(const Arguments& arguments, Inputs& inputs);

/// The poses of a file, or else the project's own, with what is known of their bones. Either path may be
/// empty.
Inputs read_results(const Arguments& arguments, const std::filesystem::path& trial,
                    const std::filesystem::path& poses);
/// From INPUT, which is a trial or a file of poses, and --poses.
Inputs read_results(const Arguments& arguments);

/// PROJECT with one of its own tracks, which is empty if it has none. There is no selection.
Inputs read_project_results(const Arguments& arguments);

}  // namespace bonetrack::cli
