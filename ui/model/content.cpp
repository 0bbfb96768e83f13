#include "ui/model/content.h"

#include <algorithm>

namespace bonetrack::ui {
namespace {

TrackSet set_of(NamedTrack named, std::size_t bone_count, int frame_count) {
  std::vector<Origin> origins;
  for (PoseSettings& settings : named.settings)
    origins.push_back(std::make_shared<const PoseSettings>(std::move(settings)));
  named.tracks.resize(bone_count);
  named.made_by.resize(bone_count);
  std::vector<BoneTrack> tracks(bone_count);
  for (auto& [place, note] : named.notes) tracks.at(place[0]).notes[place[1]] = std::move(note);
  TrackSet set{.name = named.name};
  for (std::size_t bone = 0; bone < bone_count; ++bone) {
    BoneTrack& track = tracks[bone];
    track.poses = std::move(named.tracks[bone]);
    if (std::ssize(track.poses) < frame_count) track.poses.resize(frame_count);
    for (const auto& [frame, index] : named.made_by[bone]) track.origins[frame] = origins.at(index);
    set.bones.push_back(std::make_shared<const BoneTrack>(std::move(track)));
  }
  return set;
}

NamedTrack named_track_of(const TrackSet& set) {
  NamedTrack named{.name = set.name};
  for (int bone = 0; bone < std::ssize(set.bones); ++bone) {
    const BoneTrack& track = *set.bones[bone];
    Track& poses = named.tracks.emplace_back(track.poses);
    while (!poses.empty() && !poses.back()) poses.pop_back();
    std::map<int, int>& made_by = named.made_by.emplace_back();
    for (const auto& [frame, origin] : track.origins) {
      const auto index = std::ranges::find(named.settings, *origin) - named.settings.begin();
      if (index == std::ssize(named.settings)) named.settings.push_back(*origin);
      made_by[frame] = static_cast<int>(index);
    }
    for (const auto& [frame, note] : track.notes) {
      if (note != PoseNote{}) named.notes[{bone, frame}] = note;
    }
  }
  return named;
}

}  // namespace

bool BoneTrack::has_key(int frame) const {
  return frame >= 0 && frame < std::ssize(poses) && poses[frame];
}

bool BoneTrack::has_keys() const {
  return std::ranges::any_of(poses, [](const auto& pose) { return pose.has_value(); });
}

bool BoneTrack::is_locked(int frame) const {
  const auto note = notes.find(frame);
  return note != notes.end() && note->second.locked && has_key(frame);
}

bool BoneTrack::is_suspect(int frame) const {
  const auto note = notes.find(frame);
  return note != notes.end() && !note->second.flag.empty();
}

bool BoneTrack::put(int frame, const std::optional<Pose>& pose, const Origin& origin) {
  if (is_locked(frame)) return false;
  poses.at(frame) = pose;
  notes.erase(frame);
  origins.erase(frame);
  if (pose && origin) origins[frame] = origin;
  return true;
}

Tracks TrackSet::poses(int frame_count) const {
  Tracks tracks;
  for (const auto& bone : bones) tracks.emplace_back(bone->poses).resize(frame_count);
  return tracks;
}

BoneTrack& Content::own_track(int bone) {
  std::shared_ptr<const BoneTrack>& shared = sets.at(current).bones.at(bone);
  const auto copy = std::make_shared<BoneTrack>(*shared);
  shared = copy;
  return *copy;
}

void Content::add_set(const std::string& name, Tracks tracks, const Origin& origin) {
  TrackSet set{.name = name};
  for (int number = 2; std::ranges::find(sets, set.name, &TrackSet::name) != sets.end(); ++number)
    set.name = name + " " + std::to_string(number);
  tracks.resize(setup.bones.size());
  for (std::size_t bone = 0; bone < tracks.size(); ++bone) {
    BoneTrack track{.poses = std::move(tracks[bone])};
    track.poses.resize(std::max(track.poses.size(), sets.front().bones[bone]->poses.size()));
    for (int frame = 0; origin && frame < std::ssize(track.poses); ++frame) {
      if (track.poses[frame]) track.origins[frame] = origin;
    }
    set.bones.push_back(std::make_shared<const BoneTrack>(std::move(track)));
  }
  sets.push_back(std::move(set));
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
  Content content;
  if (project.tracks.empty()) project.tracks.push_back({.name = "Main"});
  for (NamedTrack& named : project.tracks) {
    if (named.name == project.current_track) content.current = static_cast<int>(content.sets.size());
    content.sets.push_back(set_of(std::move(named), project.bones.size(), frame_count));
  }
  if (content.sets.size() > 1) content.compared = content.current == 0 ? 1 : 0;
  project.tracks.clear();
  content.setup = std::move(project);
  return content;
}

Project project_of(const Content& content) {
  Project project = content.setup;
  for (const TrackSet& set : content.sets) project.tracks.push_back(named_track_of(set));
  project.current_track = content.sets.at(content.current).name;
  return project;
}

}  // namespace bonetrack::ui
