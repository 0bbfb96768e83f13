// How a trial's project follows a change of its subject.
#pragma once

#include "libtracker/scene/project.h"

namespace bonetrack {

/// For each bone of a list, its index in another; none for one that is not there.
using BoneOrigins = std::vector<std::optional<int>>;

/// A bone is known by its file and label, and else by its name.
BoneOrigins origins_of(const std::vector<BoneSource>& bones, const std::vector<BoneSource>& earlier);

/// With its bones, their poses and their stamps in that order. A bone that it lacks comes from `added`.
Project reordered(const Project& project, const BoneOrigins& order, const std::vector<BoneSource>& added);

/// Whether a pose or a coordinate system of the one is also one of the other.
bool share_coordinates(const BoneSource& a, const BoneSource& b);

/// Whether both are cut with one segment of one label map.
bool is_same_segment(const BoneSource& a, const BoneSource& b);
/// The same, of one version of that map.
bool has_same_voxels(const BoneSource& a, const BoneSource& b);

struct FollowedProject {
  Project project{};
  std::vector<std::string> lost_bones{};  ///< Those that had poses, and are gone.
};

/// Gives `project` what has changed from `before` to `after`, which are its trial as the subject states it.
/// `origins` are those of the bones of `after` in `before`, and `places` those of `before` in `project`.
/// Poses go with their bones. A setting that the project has of its own stays unless that same one has
/// changed, and its own frame offsets stay in any case. Its stamps are still those that the poses were found
/// with. Throws InputError if it has fewer cameras.
FollowedProject follow_subject(Project project, Project before, Project after, const BoneOrigins& origins,
                               const BoneOrigins& places);

/// Where a project is not as its subject states it, such as "camera 1". What is for the window alone does not
/// count, nor do frame offsets, since cameras may be started apart in any trial.
std::vector<std::string> own_settings(const Project& project, const Project& stated);

}  // namespace bonetrack
