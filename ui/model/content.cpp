#include "ui/model/content.h"

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"

namespace bonetrack::ui {
namespace {

NamedTrack first_track() {
  return {"Main", {}};
}

void fit(NamedTrack& track, std::size_t bone_count, int frame_count) {
  track.set_bone_count(static_cast<int>(bone_count));
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    if (track.bone(bone).end_frame() < frame_count) track.edit(bone).lengthen(frame_count);
  }
}

int any_other_track(const Content& content) {
  if (content.project.tracks.size() < 2) return -1;
  return content.current() == 0 ? 1 : 0;
}

}  // namespace

int Content::current() const {
  return static_cast<int>(std::ranges::find(project.tracks, project.current_track, &NamedTrack::name) -
                          project.tracks.begin());
}

BoneTrack& Content::own_track(int bone) {
  return project.tracks.at(current()).edit(bone);
}

void Content::add_track(const std::string& name, NamedTrack added) {
  added.name = name;
  for (int number = 2; std::ranges::count(project.tracks, added.name, &NamedTrack::name) > 0; ++number)
    added.name = name + " " + std::to_string(number);
  fit(added, project.bones.size(), track().frame_count());
  compared = current();
  project.current_track = added.name;
  project.tracks.push_back(std::move(added));
}

void Content::rename_track(const std::string& name) {
  if (name.empty()) throw InputError("Type a name.");
  if (name != project.current_track && track_named(project, name) != nullptr)
    throw InputError("Another track has that name.");
  project.tracks.at(current()).name = name;
  project.current_track = name;
}

void Content::remove_track() {
  if (compared < 0) return;
  const int removed = current();
  project.current_track = project.tracks.at(compared).name;
  project.tracks.erase(project.tracks.begin() + removed);
  compared = any_other_track(*this);
}

Content content_of(Project project, int frame_count) {
  if (project.tracks.empty()) project.tracks.push_back(first_track());
  if (track_named(project, "") == nullptr) project.current_track = project.tracks.front().name;
  for (NamedTrack& track : project.tracks) fit(track, project.bones.size(), frame_count);
  Content content{std::move(project)};
  content.compared = any_other_track(content);
  return content;
}

void drop_unused_track(Project& project, const Project& opened) {
  if (!opened.tracks.empty() || project.tracks != std::vector{first_track()}) return;
  project.tracks.clear();
  project.current_track.clear();
}

}  // namespace bonetrack::ui
