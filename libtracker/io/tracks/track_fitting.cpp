#include "libtracker/io/tracks/track_fitting.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

constexpr int kNoBone = -1;

/// Without case, separators, or the number that XMALab puts before a body's name: RigidBody001_Left-Femur.
std::string loose_name(std::string_view name) {
  std::string loose = lower_case(name);
  if (loose.starts_with("rigidbody")) loose.erase(0, loose.find_first_not_of("0123456789", 9));
  std::erase_if(loose,
                [](char letter) { return std::string_view(" _-.").find(letter) != std::string_view::npos; });
  return loose;
}

/// For each body, the bone of its name. The closest likeness counts first, and no bone is given twice.
std::vector<int> bones_by_name(const TrackFile& content, std::span<const std::string> bone_names) {
  using Spelling = std::string (*)(std::string_view);
  std::vector<int> places(content.tracks.size(), kNoBone);
  for (const Spelling spelling :
       {+[](std::string_view name) { return std::string(name); }, lower_case, loose_name}) {
    for (std::size_t body = 0; body < content.names.size(); ++body) {
      const std::string name = spelling(content.names[body]);
      for (int bone = 0; bone < std::ssize(bone_names) && places[body] == kNoBone && !name.empty(); ++bone) {
        if (spelling(bone_names[bone]) == name && std::ranges::count(places, bone) == 0) places[body] = bone;
      }
    }
  }
  return places;
}

}  // namespace

Tracks match_bones(const std::filesystem::path& file, TrackFile content,
                   std::span<const std::string> bone_names, std::span<const int> chosen, const Job& job) {
  for (const std::string& warning : content.warnings) job.warn(warning);
  std::vector<int> places = bones_by_name(content, bone_names);
  const auto unnamed = std::ranges::count(places, kNoBone);
  std::vector<int> left(bone_names.size());
  std::iota(left.begin(), left.end(), 0);
  if (content.tracks.size() != bone_names.size() && !chosen.empty())
    left.assign(chosen.begin(), chosen.end());
  std::erase_if(left, [&](int bone) { return std::ranges::count(places, bone) > 0; });
  // A file may hold more bodies than are wanted, if it names all that are.
  if (unnamed > 0 && !left.empty() && std::ssize(left) != unnamed) {
    throw InputError(
        file, fmt::format("it holds poses of {} bones, and the trial has {}; say which with --bones, or "
                          "join the files of single bones with `bonetrack convert`",
                          content.tracks.size(), bone_names.size()));
  }
  Tracks tracks(bone_names.size());
  std::vector<std::string> guesses;
  auto next = left.begin();
  for (std::size_t body = 0; body < places.size(); ++body) {
    const bool by_order = places[body] == kNoBone;
    if (by_order && next != left.end()) places[body] = *next++;
    if (places[body] != kNoBone) tracks[places[body]] = std::move(content.tracks[body]);
    if (!by_order || content.names.empty()) continue;
    guesses.push_back(
        fmt::format("{} is {}", excerpt(content.names[body]),
                    places[body] == kNoBone ? "left out" : "taken for " + excerpt(bone_names[places[body]])));
  }
  // Names that only a file's own name gave say nothing, unless some of them matched.
  const bool telling = content.format == TrackFormat::kXmalab || unnamed < std::ssize(places);
  if (!guesses.empty() && telling && bone_names.size() + places.size() > 2) {
    job.warn(fmt::format(
        "{}: not every body has a bone's name, so by their order {}; if that is wrong, rename them "
        "with `bonetrack convert --names`",
        file.string(), fmt::join(guesses, ", ")));
  }
  return tracks;
}

Tracks fit_to_trial(const std::filesystem::path& file, TrackFile content, const Trial& trial,
                    std::span<const int> chosen, const Job& job) {
  Tracks tracks = match_bones(file, std::move(content), bone_names(trial), chosen, job);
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
