// A project that a program holds in memory over many workflows, and saves when it chooses.
#pragma once

#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

/// Opens a .cfg or a project with as much as is there: everything, the bones alone, or only the tracks.
Loaded open_what_is_there(const std::filesystem::path& file, Opening opening, RunFiles& files,
                          const Job& job);

/// As `apply` for a project, but on a trial that is loaded, and may be made of arrays.
void apply(const FilterFiles& settings, Loaded& loaded, RunFiles& files);

/// Saves it as `file`, which it then belongs to, and takes in what others have saved there. Returns the
/// conflicts if they kept it from being saved. Another project that is there is replaced only by `force`.
std::vector<std::string> save_held(const std::filesystem::path& file, Loaded& loaded,
                                   std::optional<Side> preferred, bool force, const Job& job);

/// These throw InputError for a name that is empty or taken, and for a track that is not there. An empty name
/// of a track that is there stands for the current one. A new track becomes current.
void check_track_name(const std::string& name);
void add_track(Project& project, const std::string& name);
void rename_track(Project& project, const std::string& name, const std::string& new_name);
void remove_track(Project& project, const std::string& name);
NamedTrack& edit_track(Project& project, const std::string& name);

/// Makes the selected part of the track `name` hold these poses, and none where they have none. Locked keys
/// stay, and a pose that is there already keeps its flag.
void set_poses(Loaded& loaded, const std::string& name, const PoseFile& poses, const Selection& selection,
               const Job& job);

/// Of the selected keys.
void set_locks(NamedTrack& track, const Selection& selection, bool locked);
/// Clears the flags of the selected poses, which someone has reviewed.
void accept_poses(NamedTrack& track, const Selection& selection);

}  // namespace bonetrack
