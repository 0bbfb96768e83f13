#include "libtracker/io/tracks/track_fitting.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "libtracker/base/error.h"

namespace bonetrack {

Tracks match_bones(const std::filesystem::path& file, TrackFile content,
                   std::span<const std::string> bone_names, std::span<const int> chosen) {
  std::vector<int> places;
  for (const std::string& name : content.names) {
    const auto found = std::ranges::find(bone_names, lower_case(name),
                                         [](const std::string& bone) { return lower_case(bone); });
    if (found != bone_names.end()) places.push_back(static_cast<int>(found - bone_names.begin()));
  }
  if (std::set(places.begin(), places.end()).size() != content.tracks.size()) {
    if (content.tracks.size() == bone_names.size()) return std::move(content.tracks);
    places.assign(chosen.begin(), chosen.end());
  }
  if (places.size() != content.tracks.size()) {
    throw InputError(
        file, fmt::format("it holds poses of {} bones, and the trial has {}; say which with --bones, or "
                          "join the files of single bones with `bonetrack convert`",
                          content.tracks.size(), bone_names.size()));
  }
  Tracks tracks(bone_names.size());
  for (std::size_t index = 0; index < places.size(); ++index)
    tracks[places[index]] = std::move(content.tracks[index]);
  return tracks;
}

Tracks fit_to_trial(const std::filesystem::path& file, TrackFile content, const Trial& trial,
                    std::span<const int> chosen) {
  Tracks tracks = match_bones(file, std::move(content), bone_names(trial), chosen);
  // Autoscoper's tracks are as long as the longest video.
  int longest = 0;
  for (const View& view : trial.views) longest = std::max(longest, view.video->frame_count());
  for (Track& track : tracks) {
    while (!track.empty() && !track.back()) track.pop_back();
    if (std::ssize(track) > longest) {
      throw InputError(
          file,
          fmt::format("it has poses for {} frames, and the trial has {}; check that it belongs to this trial",
                      track.size(), trial.frame_count()));
    }
    track.resize(trial.frame_count());
  }
  return tracks;
}

std::vector<std::string> bone_names(const Trial& trial) {
  std::vector<std::string> names;
  names.reserve(trial.bones.size());
  for (const Bone& bone : trial.bones) names.push_back(bone.name);
  return names;
}

}  // namespace bonetrack
