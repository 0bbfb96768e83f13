#include "ui/model/content.h"

#include <algorithm>
#include <utility>

namespace bonetrack::ui {
namespace {

void fit(NamedTrack& track, std::size_t bone_count, int frame_count) {
  track.set_bone_count(static_cast<int>(bone_count));
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    if (track.bone(bone).end_frame() < frame_count) track.edit(bone).lengthen(frame_count);
  }
}

}  // namespace

BoneTrack& Content::own_track(int bone) {
  return sets.at(current).edit(bone);
}

void Content::add_set(const std::string& name, NamedTrack track) {
  track.name = name;
  for (int number = 2; std::ranges::find(sets, track.name, &NamedTrack::name) != sets.end(); ++number)
    track.name = name + " " + std::to_string(number);
  fit(track, setup.bones.size(), sets.front().frame_count());
  sets.push_back(std::move(track));
  compared = current;
  current = static_cast<int>(sets.size()) - 1;
}

void Content::remove_current_set() {
  if (sets.size() < 2) return;
  sets.erase(sets.begin() + current);
  current = std::max(compared > current ? compared - 1 : compared, 0);
  compared = sets.size() > 1 ? (current == 0 ? 1 : 0) : -1;
}

Content content_of(Project project, int frame_count) {
  Content content{.sets = std::exchange(project.tracks, {})};
  if (content.sets.empty()) content.sets.push_back({"Main", {}});
  for (int set = 0; set < std::ssize(content.sets); ++set) {
    if (content.sets[set].name == project.current_track) content.current = set;
    fit(content.sets[set], project.bones.size(), frame_count);
  }
  if (content.sets.size() > 1) content.compared = content.current == 0 ? 1 : 0;
  content.setup = std::move(project);
  return content;
}

Project project_of(const Content& content) {
  Project project = content.setup;
  project.tracks = content.sets;
  project.current_track = content.sets.at(content.current).name;
  return project;
}

}  // namespace bonetrack::ui
