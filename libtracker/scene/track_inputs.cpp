#include "libtracker/scene/track_inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "libtracker/scene/video.h"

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

bool differ_in(const Stamps& before, const Stamps& now, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [&](const char* part) {
    return before.contains(part) && now.contains(part) && before.at(part) != now.at(part);
  });
}

void add_camera(InputChange& change, std::size_t camera, const TrackInputs::Camera& before,
                const TrackInputs::Camera& now) {
  const int moved_by = whole_frames(before.frame_offset) - whole_frames(now.frame_offset);
  if (camera == 0 && !differ_in(before.stamps, now.stamps, {"video"})) change.moved_by = moved_by;
  const bool is_retimed = std::abs(before.frame_offset - now.frame_offset - change.moved_by) > 1e-6;
  change.of_calibrations |= differ_in(before.stamps, now.stamps,
                                      {"video", "calibration", "mirroring", "lookup_table", "undistortion"});
  change.of_timing |=
      is_retimed || differ_in(before.stamps, now.stamps, {"video", "pairing", "order_of_images"});
  if (!change.of_all.empty()) return;
  if (const std::string part = changed_part(before.stamps, now.stamps); !part.empty()) {
    change.of_all = fmt::format("camera {}'s {} has changed", camera, part);
  } else if (moved_by != change.moved_by) {
    change.of_all = fmt::format("other frames of cameras 0 and {} are now paired", camera);
  } else if (is_retimed) {
    change.of_all = fmt::format("camera {}'s frame offset has changed", camera);
  }
}

/// The cameras' corrections are found together, so one camera's change outdates them all.
SharedRig followed(const SharedRig& rig, const InputChange& change) {
  if (!rig) return nullptr;
  Rig rest = *rig;
  for (CameraCorrection& camera : rest) {
    if (change.of_calibrations) {
      camera.corrected_from_calibrated = {};
      camera.measured.correction_pixels = 0;
    }
    if (change.of_timing) {
      camera.time_offset_frames = 0;
      camera.measured = {.correction_pixels = camera.measured.correction_pixels};
    }
  }
  return shared_rig(std::move(rest));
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
  for (std::size_t camera = 0; camera < std::min(now.cameras.size(), before.cameras.size()); ++camera)
    add_camera(change, camera, before.cameras[camera], now.cameras[camera]);
  for (int bone = 0; bone < std::min(std::ssize(now.bones), std::ssize(before.bones)); ++bone) {
    if (const std::string part = changed_part(before.bones[bone], now.bones[bone]); !part.empty())
      change.of_bones[bone] = fmt::format("the bone's {} has changed", part);
  }
  return change;
}

void follow(const InputChange& change, NamedTrack& track) {
  std::map<SharedRig, SharedRig> rigs;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    const std::string& cause = change.of_bones.contains(bone) ? change.of_bones.at(bone) : change.of_all;
    if (cause.empty() && change.moved_by == 0) continue;
    const BoneTrack& old = track.bone(bone);
    BoneTrack moved;
    for (int frame = old.first_frame(); frame < old.end_frame(); ++frame) {
      PoseRecord record = old.at(frame);
      if ((record.pose || record.quality.accepted) && !cause.empty() && !record.quality.suspect())
        record.quality = {.flag = unchecked_because(cause).flag, .tolerance = record.quality.tolerance};
      if (!rigs.contains(record.rig)) rigs[record.rig] = followed(record.rig, change);
      record.rig = rigs.at(record.rig);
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
