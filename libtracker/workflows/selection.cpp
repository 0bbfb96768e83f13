#include "libtracker/workflows/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "libtracker/base/error.h"

namespace bonetrack {
namespace {

std::optional<int> parse_index(const std::string& text) {
  int value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || value < 0) return std::nullopt;
  return value;
}

}  // namespace

int parse_bone(const std::string& flag, const std::string& word, const std::vector<Bone>& bones) {
  const auto namesakes = std::ranges::count(bones, word, &Bone::name);
  if (namesakes == 1) return static_cast<int>(std::ranges::find(bones, word, &Bone::name) - bones.begin());
  const int count = static_cast<int>(bones.size());
  if (const std::optional<int> index = parse_index(word); index && *index < count) return *index;

  std::string known;
  for (int bone = 0; bone < count; ++bone) {
    known += fmt::format("{}{} {}", bone == 0 ? "" : ", ", bone, bones[bone].name);
  }
  throw InputError(
      fmt::format("{}: {} '{}'; the trial's bones are: {}", flag,
                  namesakes == 0 ? "there is no bone" : "give an index, as several bones are named", word,
                  known.empty() ? "none" : known));
}

std::vector<int> FrameRange::frames() const {
  const int step = first <= last ? 1 : -1;
  std::vector<int> all;
  for (int frame = first; frame != last + step; frame += step) all.push_back(frame);
  return all;
}

bool FrameRange::contains(int frame) const {
  return frame >= std::min(first, last) && frame <= std::max(first, last);
}

std::vector<std::string> split_list(const std::string& text) {
  std::vector<std::string> words(1);
  for (const char letter : text) {
    if (letter == ',') {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  return words;
}

FrameRange parse_frames(const std::string& text, int frame_count) {
  if (frame_count <= 0) throw InputError("the trial has no frames");
  const auto frame = [&](const std::string& word, int if_empty) {
    const std::optional<int> index = word.empty() && !text.empty() ? if_empty : parse_index(word);
    if (!index) throw InputError(fmt::format("--frames takes a range such as 10:50, not '{}'", text));
    if (*index >= frame_count) {
      throw InputError(fmt::format("--frames: there is no frame {}; the trial's frames are 0 to {}", *index,
                                   frame_count - 1));
    }
    return *index;
  };
  const std::size_t colon = text.find(':');
  const int first = frame(text.substr(0, colon), 0);
  return {first, colon == std::string::npos ? first : frame(text.substr(colon + 1), frame_count - 1)};
}

std::vector<int> parse_bones(const std::string& text, const std::vector<Bone>& bones) {
  std::vector<int> indices;
  for (const std::string& word : split_list(text)) {
    const int index = parse_bone("--bones", word, bones);
    if (std::ranges::find(indices, index) != indices.end()) {
      throw InputError(fmt::format("--bones lists bone {} ({}) twice", index, bones[index].name));
    }
    indices.push_back(index);
  }
  return indices;
}

Option frames_option() {
  return {.name = "--frames",
          .help = "Only these frames, from 0, both ends included; A after B goes backwards",
          .value_name = "A:B"};
}

Option bones_option() {
  return {.name = "--bones", .help = "Only these bones, by name or by index from 0", .value_name = "a,b"};
}

std::vector<int> Selection::bones_of(std::size_t bone_count) const {
  for (const int bone : bones) {
    if (bone < 0 || static_cast<std::size_t>(bone) >= bone_count)
      throw InputError(
          fmt::format("there is no bone {}: the trial has {}, counted from 0", bone, bone_count));
  }
  if (!bones.empty()) return bones;
  std::vector<int> all(bone_count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

FrameRange Selection::frames_of(int frame_count) const {
  return parse_frames(frames ? fmt::format("{}:{}", frames->first, frames->last) : ":", frame_count);
}

Selection selection_from(const OptionValues& values, const std::vector<Bone>& bones, int frame_count) {
  Selection selection;
  if (values.contains("--frames")) selection.frames = parse_frames(values.at("--frames").back(), frame_count);
  if (values.contains("--bones")) selection.bones = parse_bones(values.at("--bones").back(), bones);
  return selection;
}

NamedTrack selected(const NamedTrack& track, const Selection& selection, int frame_count) {
  const FrameRange range = selection.frames_of(frame_count);
  std::vector<BoneTrack> bones(track.bone_count(), BoneTrack(Track(frame_count)));
  for (const int bone : selection.bones_of(bones.size())) {
    for (const int frame : range.frames()) bones[bone].set(frame, track.bone(bone).at(frame));
  }
  return {track.name, std::move(bones)};
}

std::vector<int> posed_bones(const NamedTrack& track, const Selection& selection,
                             const std::vector<Bone>& bones) {
  std::vector<int> posed = selection.bones_of(bones.size());
  std::erase_if(posed, [&](int bone) {
    const bool empty = !track.bone(bone).has_keys();
    if (empty && !selection.bones.empty())
      throw InputError(fmt::format("{} has no pose in these frames", bones[bone].name));
    return empty;
  });
  if (posed.empty())
    throw InputError(
        "there is no pose in these frames" +
        (track.name.empty() ? "" : " of the track '" + track.name + "'; --track chooses another"));
  return posed;
}

}  // namespace bonetrack
