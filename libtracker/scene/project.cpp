#include "libtracker/scene/project.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"

namespace bonetrack {

void follow(const InputChange& change, Project& project) {
  for (NamedTrack& track : project.tracks) follow(change, track);
  for (auto& event : project.events) {
    for (double& frame : event.second) frame += change.moved_by;
  }
  if (project.motion_capture) project.motion_capture->offset_frame += change.moved_by;
}

std::vector<std::string> bone_names(const Project& project) {
  std::vector<std::string> names;
  names.reserve(project.bones.size());
  for (const BoneSource& bone : project.bones) names.push_back(bone.name);
  return names;
}

const NamedTrack* track_named(const Project& project, const std::string& name) {
  const auto found =
      std::ranges::find(project.tracks, name.empty() ? project.current_track : name, &NamedTrack::name);
  return found == project.tracks.end() ? nullptr : &*found;
}

const NamedTrack& find_track(const Project& project, const std::string& name) {
  if (const NamedTrack* track = track_named(project, name)) return *track;
  if (project.tracks.empty()) throw InputError(project.file, "it holds no tracks; name a .tra file instead");
  std::vector<std::string> names;
  names.reserve(project.tracks.size());
  for (const NamedTrack& track : project.tracks) names.push_back(track.name);
  throw InputError(project.file,
                   fmt::format("it has no track '{}'; its tracks are {}", name, fmt::join(names, ", ")));
}

int store_track(Project& project, const std::string& name, const TrackUpdate& update) {
  const int bones = static_cast<int>(project.bones.size());
  if (const int given = std::max(update.results.bone_count(), update.background.bone_count()); given > bones)
    throw InputError(project.file,
                     fmt::format("the project has {} bones and the track has {}", bones, given));
  const auto old = std::ranges::find(project.tracks, name, &NamedTrack::name);
  NamedTrack& track = old != project.tracks.end() ? *old : project.tracks.emplace_back();
  project.current_track = track.name = name;
  track.set_bone_count(bones);
  return merge(track, update);
}

}  // namespace bonetrack
