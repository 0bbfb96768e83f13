#include "libtracker/scene/track_inputs.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack {
namespace {

/// The name of the first part whose stamps differ, in words; empty if none do.
std::string changed_part(const Stamps& before, const Stamps& now) {
  for (const auto& [part, stamp] : now) {
    const auto old = before.find(part);
    if (old == before.end() || old->second == stamp) continue;
    std::string words = part;
    std::ranges::replace(words, '_', ' ');
    return words;
  }
  return "";
}

bool has_other_video(const TrackInputs::Camera& before, const TrackInputs::Camera& now) {
  return before.stamps.contains("video") && now.stamps.contains("video") &&
         before.stamps.at("video") != now.stamps.at("video");
}

}  // namespace

TrackInputs completed(TrackInputs now, const TrackInputs& before) {
  for (std::size_t camera = 0; camera < std::min(now.cameras.size(), before.cameras.size()); ++camera)
    now.cameras[camera].stamps.merge(Stamps(before.cameras[camera].stamps));
  for (std::size_t bone = 0; bone < std::min(now.bones.size(), before.bones.size()); ++bone)
    now.bones[bone].merge(Stamps(before.bones[bone]));
  return now;
}

InputChange change_between(const TrackInputs& before, const TrackInputs& now) {
  InputChange change;
  for (std::size_t camera = 0;
       camera < std::min(now.cameras.size(), before.cameras.size()) && change.of_all.empty(); ++camera) {
    const int moved_by = before.cameras[camera].frame_offset - now.cameras[camera].frame_offset;
    if (camera == 0 && !has_other_video(before.cameras[0], now.cameras[0])) change.moved_by = moved_by;
    const std::string part = changed_part(before.cameras[camera].stamps, now.cameras[camera].stamps);
    if (!part.empty()) {
      change.of_all = fmt::format("camera {}'s {} has changed", camera, part);
    } else if (moved_by != change.moved_by) {
      change.of_all = fmt::format("other frames of cameras 0 and {} are now paired", camera);
    }
  }
  for (int bone = 0; bone < std::min(std::ssize(now.bones), std::ssize(before.bones)); ++bone) {
    if (const std::string part = changed_part(before.bones[bone], now.bones[bone]); !part.empty())
      change.of_bones[bone] = fmt::format("the bone's {} has changed", part);
  }
  return change;
}

void follow(const InputChange& change, NamedTrack& track) {
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    const std::string& cause = change.of_bones.contains(bone) ? change.of_bones.at(bone) : change.of_all;
    if (cause.empty() && change.moved_by == 0) continue;
    const BoneTrack& old = track.bone(bone);
    BoneTrack moved;
    for (int frame = old.first_frame(); frame < old.end_frame(); ++frame) {
      PoseRecord record = old.at(frame);
      if (record.pose && !cause.empty() && !record.quality.suspect())
        record.quality = unchecked_because(cause);
      moved.set(frame + change.moved_by, std::move(record));
    }
    track.edit(bone) = std::move(moved);
  }
}

void follow(const InputChange& change, TrackUpdate& update) {
  follow(change, update.results);
  follow(change, update.background);
  for (TrackUpdate::Stretch& stretch : update.redone) {
    stretch.first += change.moved_by;
    stretch.last += change.moved_by;
  }
}

}  // namespace bonetrack
