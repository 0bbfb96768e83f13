#include "libtracker/scene/track_merge.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr const char* kCopied = "copied";

/// Allows for a pose that went through a spreadsheet, and kept six or seven digits.
bool is_same_pose(const PoseRecord& a, const PoseRecord& b) {
  return a.pose && b.pose && pose_error(*a.pose, *b.pose, {}).within(0.002, 0.002);
}

/// Judging an accepted pose again tells the user nothing new, unless by a narrower tolerance or of the
/// set-up.
PoseQuality judged_again(const PoseRecord& stored, PoseQuality fresh) {
  if (stored.quality.accepted &&
      stored.quality.tolerance.within(fresh.tolerance.mm, fresh.tolerance.degrees) && !fresh.unchecked() &&
      !comes_of_a_check(fresh.flag)) {
    fresh.accepted = true;
    fresh.flag.clear();
  }
  return fresh;
}

PoseRecord merged(PoseRecord stored, const PoseRecord& result, bool redone) {
  const bool is_judged = result.quality != PoseQuality{};
  const bool same = is_same_pose(stored, result);
  if (stored.locked && stored.pose) {
    if (same && is_judged) stored.quality = judged_again(stored, result.quality);
    return stored;
  }
  if (redone || (result.pose && !same)) return result;
  if (is_judged) stored.quality = judged_again(stored, result.quality);
  if (same) {
    stored.pose = result.pose;
    stored.locked = result.locked;
    if (is_judged || result.rig) stored.rig = result.rig;
    if (!stored.settings || (is_judged && result.settings)) stored.settings = result.settings;
  }
  return stored;
}

int merge_bone(BoneTrack& track, const TrackUpdate& update, int bone) {
  const BoneTrack& results = update.results.bone(bone);
  const BoneTrack& background = update.background.bone(bone);
  const auto stretch = std::ranges::find(update.redone, bone, &TrackUpdate::Stretch::bone);
  const int first = std::min({track.first_frame(), results.first_frame(), background.first_frame()});
  const int end = std::max({track.end_frame(), results.end_frame(), background.end_frame()});
  track.lengthen(end);
  int kept = 0;
  for (int frame = first; frame < end; ++frame) {
    PoseRecord stored = track.at(frame);
    if (stored.empty() || (is_copy(stored) && !stored.locked && background.has_key(frame)))
      stored = background.at(frame);
    const PoseRecord result = results.at(frame);
    const bool redone = stretch != update.redone.end() && frame >= stretch->first && frame <= stretch->last;
    kept += stored.locked && stored.pose && result.pose && !is_same_pose(stored, result) ? 1 : 0;
    track.set(frame, merged(std::move(stored), result, redone));
  }
  return kept;
}

}  // namespace

bool is_copy(const PoseRecord& record) {
  return record.settings && record.settings->contains(kCopied);
}

NamedTrack as_copies(NamedTrack track) {
  std::map<SharedSettings, SharedSettings> marked;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    BoneTrack& records = track.edit(bone);
    for (int frame = records.first_frame(); frame < records.end_frame(); ++frame) {
      PoseRecord record = records.at(frame);
      SharedSettings& settings = marked[record.settings];
      if (!settings) {
        PoseSettings all = record.settings ? *record.settings : PoseSettings{};
        all[kCopied] = "on";
        settings = shared_settings(std::move(all));
      }
      records.set(frame, {record.pose, record.quality, false, settings, record.rig});
    }
  }
  return track;
}

int merge(NamedTrack& track, const TrackUpdate& update) {
  track.set_bone_count(
      std::max({track.bone_count(), update.results.bone_count(), update.background.bone_count()}));
  const BoneTrack nothing;
  int kept = 0;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    // A bone that is not edited stays shared with the track's copies.
    if (update.results.bone(bone) != nothing || update.background.bone(bone) != nothing ||
        std::ranges::count(update.redone, bone, &TrackUpdate::Stretch::bone) > 0)
      kept += merge_bone(track.edit(bone), update, bone);
  }
  return kept;
}

NamedTrack merged_alone(const TrackUpdate& update) {
  NamedTrack track;
  merge(track, update);
  const int frames = std::max(update.results.frame_count(), update.background.frame_count());
  if (track.frame_count() < frames) track.edit(0).lengthen(frames);
  return track;
}

NamedTrack without_locks(NamedTrack track) {
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    BoneTrack& records = track.edit(bone);
    for (int frame = records.first_frame(); frame < records.end_frame(); ++frame)
      records.set_locked(frame, false);
  }
  return track;
}

}  // namespace bonetrack
