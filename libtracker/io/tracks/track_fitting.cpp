#include "libtracker/io/tracks/track_fitting.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

/// Without case, the number that XMALab puts before a body's name, as in RigidBody001_Left-Femur, or what
/// Slicer puts after a volume's, as in rad_dcm_cropped. A space stands before and after each word.
std::string spaced_words(std::string_view name) {
  std::string lower = lower_case(name);
  if (lower.starts_with("rigidbody")) lower.erase(0, lower.find_first_not_of("0123456789", 9));
  std::string words = " ";
  for (const char letter : lower.substr(0, lower.find("_dcm_cropped")) + ' ') {
    const bool divides = std::string_view(" _-.").find(letter) != std::string_view::npos;
    if (!divides || words.back() != ' ') words += divides ? ' ' : letter;
  }
  return words;
}

std::string loose_name(std::string_view name) {
  std::string loose = spaced_words(name);
  std::erase(loose, ' ');
  return loose;
}

/// How many words the shorter name has, if the longer holds them all in a row; or else 0.
int shared_words(std::string_view one, std::string_view other) {
  if (one.size() > other.size()) std::swap(one, other);
  if (one.find_first_not_of(" 0123456789") == std::string_view::npos ||
      other.find(one) == std::string_view::npos)
    return 0;
  return static_cast<int>(std::ranges::count(one, ' ')) - 1;
}

/// Gives bodies those of the bones `left` whose names they hold or are held by, as run1_ulna holds ulna,
/// unless another body or bone fits as well.
void place_by_words(std::span<const std::string> names, std::span<const std::string> bone_names,
                    std::span<const int> left, std::vector<int>& places) {
  struct Match {
    int words;
    std::size_t body;
    int bone;
  };
  std::vector<Match> matches;
  for (std::size_t body = 0; body < names.size(); ++body) {
    for (const int bone : left) {
      const int words = shared_words(spaced_words(names[body]), spaced_words(bone_names[bone]));
      if (words > 0) matches.push_back({words, body, bone});
    }
  }
  std::ranges::stable_sort(matches, std::greater(), &Match::words);
  const auto is_open = [&](const Match& match) {
    return places[match.body] == kNoBone && std::ranges::count(places, match.bone) == 0;
  };
  for (const Match& match : matches) {
    const auto is_rival = [&](const Match& other) {
      return (other.body == match.body) != (other.bone == match.bone) && other.words >= match.words &&
             is_open(other);
    };
    if (is_open(match) && std::ranges::none_of(matches, is_rival)) places[match.body] = match.bone;
  }
}

/// For each body, the bone of its name. The closest likeness counts first, and no bone is given twice.
std::vector<int> bones_by_name(std::size_t count, std::span<const std::string> names,
                               std::span<const std::string> bone_names) {
  using Spelling = std::string (*)(std::string_view);
  std::vector<int> places(count, kNoBone);
  for (const Spelling spelling :
       {+[](std::string_view name) { return std::string(name); }, lower_case, loose_name}) {
    for (std::size_t body = 0; body < names.size(); ++body) {
      const std::string name = spelling(names[body]);
      for (int bone = 0; bone < std::ssize(bone_names) && places[body] == kNoBone && !name.empty(); ++bone) {
        if (spelling(bone_names[bone]) == name && std::ranges::count(places, bone) == 0) places[body] = bone;
      }
    }
  }
  return places;
}

/// RigidBody001, or the name of a file with the body's index in it, says no more than the order does.
bool is_only_a_number(const std::string& name, std::size_t body) {
  return loose_name(name).empty() || name.ends_with(fmt::format("_{}", body));
}

}  // namespace

std::vector<int> places_of_bones(const std::filesystem::path& file, std::size_t count,
                                 std::span<const std::string> names, std::span<const std::string> bone_names,
                                 std::span<const int> chosen, const Job& job) {
  std::vector<int> places = bones_by_name(count, names, bone_names);
  std::vector<int> left(bone_names.size());
  std::iota(left.begin(), left.end(), 0);
  if (count != bone_names.size() && !chosen.empty()) left.assign(chosen.begin(), chosen.end());
  place_by_words(names, bone_names, left, places);
  const auto unnamed = std::ranges::count(places, kNoBone);
  std::erase_if(left, [&](int bone) { return std::ranges::count(places, bone) > 0; });
  // A file may hold more bodies than are wanted, if it names all that are.
  if (unnamed > 0 && std::ssize(left) != unnamed && (!left.empty() || names.empty())) {
    throw InputError(
        file, fmt::format("it holds poses of {} bones, and the trial has {}; say which with --bones, or "
                          "join the files of single bones with `bonetrack convert`",
                          count, bone_names.size()));
  }
  std::vector<std::string> guesses;
  auto next = left.begin();
  for (std::size_t body = 0; body < count; ++body) {
    if (places[body] != kNoBone) continue;
    if (next == left.end()) {
      guesses.push_back(fmt::format("{} is left out", excerpt(names[body])));
      continue;
    }
    places[body] = *next++;
    if (!names.empty() && bone_names.size() > 1 && !is_only_a_number(names[body], body))
      guesses.push_back(
          fmt::format("{} is taken for {}", excerpt(names[body]), excerpt(bone_names[places[body]])));
  }
  if (!guesses.empty()) {
    job.warn(
        fmt::format("{}: not every body has a bone's name, so {}; if that is wrong, rename them with "
                    "`bonetrack convert --names`",
                    file.string(), fmt::join(guesses, ", ")));
  }
  return places;
}

void check_track_length(const std::filesystem::path& file, const Track& track, const Trial& trial) {
  // Autoscoper's tracks are as long as the longest video.
  int longest = 0;
  for (const View& view : trial.views) longest = std::max(longest, view.video->frame_count());
  auto length = std::ssize(track);
  while (length > 0 && !track[length - 1]) --length;
  if (length > longest) {
    throw InputError(
        file,
        fmt::format("it has poses for {} frames, and the trial has {}; check that it belongs to this trial",
                    length, trial.frame_count()));
  }
}

Tracks match_bones(const std::filesystem::path& file, TrackFile content,
                   std::span<const std::string> bone_names, std::span<const int> chosen, const Job& job) {
  for (const std::string& warning : content.warnings) job.warn(warning);
  const std::vector<int> places =
      places_of_bones(file, content.tracks.size(), content.names, bone_names, chosen, job);
  Tracks tracks(bone_names.size());
  for (std::size_t body = 0; body < places.size(); ++body) {
    if (places[body] != kNoBone) tracks[places[body]] = std::move(content.tracks[body]);
  }
  return tracks;
}

Tracks fit_to_trial(const std::filesystem::path& file, TrackFile content, const Trial& trial,
                    std::span<const int> chosen, const Job& job) {
  Tracks tracks = match_bones(file, std::move(content), bone_names(trial), chosen, job);
  for (Track& track : tracks) {
    check_track_length(file, track, trial);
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
