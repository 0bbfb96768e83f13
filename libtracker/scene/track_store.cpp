#include "libtracker/scene/track_store.h"

#include <algorithm>
#include <set>

namespace bonetrack {

SharedSettings shared_settings(PoseSettings settings) {
  return settings.empty() ? nullptr : std::make_shared<const PoseSettings>(std::move(settings));
}

bool PoseRecord::operator==(const PoseRecord& other) const {
  return pose == other.pose && quality == other.quality && locked == other.locked &&
         is_same_rig(rig, other.rig) &&
         (settings == other.settings || (settings && other.settings && *settings == *other.settings));
}

BoneTrack::BoneTrack(Track poses, const SharedSettings& settings)
    : poses_(std::move(poses)), notes_(poses_.size()) {
  for (int frame = 0; frame < end_frame(); ++frame) {
    if (poses_[frame]) notes_[frame].settings = settings;
  }
}

PoseRecord BoneTrack::at(int frame) const {
  if (covers(frame))
    return {poses_[frame], notes_[frame].quality, notes_[frame].locked, notes_[frame].settings,
            notes_[frame].rig};
  const auto found = cut_off_.find(frame);
  return found == cut_off_.end() ? PoseRecord{} : found->second;
}

bool BoneTrack::has_keys() const {
  return std::ranges::any_of(poses_, [](const auto& pose) { return pose.has_value(); });
}

SharedRig BoneTrack::rig_at(int frame) const {
  for (int step = 0; frame - step >= 0 || frame + step < end_frame(); ++step) {
    for (const int key : {frame - step, frame + step}) {
      if (has_key(key)) return notes_[key].rig;
    }
  }
  return nullptr;
}

void BoneTrack::set(int frame, PoseRecord record) {
  if (!record.pose) {
    record.settings.reset();
    record.rig.reset();
  }
  if (record.empty() && !covers(frame)) {
    cut_off_.erase(frame);
  } else if (frame < 0) {
    cut_off_[frame] = std::move(record);
  } else {
    lengthen(frame + 1);
    poses_[frame] = record.pose;
    notes_[frame] = {std::move(record.quality), record.locked, std::move(record.settings),
                     std::move(record.rig)};
  }
}

void BoneTrack::set_quality(int frame, PoseQuality quality) {
  PoseRecord record = at(frame);
  record.quality = std::move(quality);
  set(frame, std::move(record));
}

void BoneTrack::set_locked(int frame, bool locked) {
  PoseRecord record = at(frame);
  record.locked = locked;
  set(frame, std::move(record));
}

bool BoneTrack::put(int frame, const std::optional<Pose>& pose, const SharedSettings& settings,
                    const SharedRig& rig) {
  if (is_locked(frame)) return false;
  set(frame, {.pose = pose, .settings = settings, .rig = rig});
  return true;
}

void BoneTrack::fill_with_curve(const Vec3& centre, int frame_count) {
  lengthen(frame_count);
  SharedRig rig = rig_at(0);
  for (int frame = 0; frame < end_frame(); ++frame) {
    if (poses_[frame]) rig = notes_[frame].rig;
    notes_[frame].rig = rig;
    // What was accepted there is that the frame has no pose.
    if (!poses_[frame]) notes_[frame].quality.accepted = false;
  }
  poses_ = interpolated(poses_, centre);
}

void BoneTrack::lengthen(int frame_count) {
  if (frame_count <= end_frame()) return;
  poses_.resize(frame_count);
  notes_.resize(frame_count);
}

bool BoneTrack::operator==(const BoneTrack& other) const {
  if (this == &other) return true;
  for (int frame = 0; frame < std::max(end_frame(), other.end_frame()); ++frame) {
    if (at(frame) != other.at(frame)) return false;
  }
  return cut_off_ == other.cut_off_;
}

NamedTrack::NamedTrack(std::string track_name, std::vector<BoneTrack> bones) : name(std::move(track_name)) {
  for (BoneTrack& one : bones) bones_.push_back(std::make_shared<const BoneTrack>(std::move(one)));
}

NamedTrack NamedTrack::of_poses(std::string track_name, const Tracks& poses, const SharedSettings& settings) {
  std::vector<BoneTrack> bones;
  for (const Track& track : poses) bones.emplace_back(track, settings);
  return {std::move(track_name), std::move(bones)};
}

int NamedTrack::frame_count() const {
  int count = 0;
  for (const auto& one : bones_) count = std::max(count, one->end_frame());
  return count;
}

bool NamedTrack::has_keys() const {
  return std::ranges::any_of(bones_, [](const auto& one) { return one->has_keys(); });
}

const BoneTrack& NamedTrack::bone(int index) const {
  static const BoneTrack kEmpty;
  return index < bone_count() ? *bones_.at(index) : kEmpty;
}

BoneTrack& NamedTrack::edit(int index) {
  set_bone_count(std::max(bone_count(), index + 1));
  const auto copy = std::make_shared<BoneTrack>(*bones_.at(index));
  bones_[index] = copy;
  return *copy;
}

void NamedTrack::set_bone_count(int count) {
  bones_.resize(count, std::make_shared<const BoneTrack>());
}

SharedRig NamedTrack::rig_at(int bone_index, int frame) const {
  if (bone(bone_index).has_keys()) return bone(bone_index).rig_at(frame);
  const auto posed = std::ranges::find_if(bones_, [](const auto& one) { return one->has_keys(); });
  return posed == bones_.end() ? nullptr : (*posed)->rig_at(frame);
}

Tracks NamedTrack::poses(int frames) const {
  Tracks tracks;
  for (const auto& one : bones_) tracks.emplace_back(one->poses()).resize(frames);
  return tracks;
}

std::vector<PoseReport> NamedTrack::reports() const {
  std::vector<PoseReport> all;
  const int frames = frame_count();
  for (int frame = 0; frame < frames; ++frame) {
    for (int index = 0; index < bone_count(); ++index) {
      PoseRecord record = bones_[index]->at(frame);
      if (!record.empty()) all.push_back({frame, index, std::move(record.quality)});
    }
  }
  return all;
}

bool NamedTrack::operator==(const NamedTrack& other) const {
  for (int index = 0; index < std::max(bone_count(), other.bone_count()); ++index) {
    if (bone(index) != other.bone(index)) return false;
  }
  return name == other.name;
}

PoseSettings settings_used(const NamedTrack& track) {
  std::set<SharedSettings> distinct;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    for (int frame = 0; frame < track.bone(bone).end_frame(); ++frame)
      distinct.insert(track.bone(bone).at(frame).settings);
  }
  distinct.erase(nullptr);
  std::map<std::string, std::set<std::string>> values;
  for (const SharedSettings& settings : distinct) {
    for (const auto& [name, value] : *settings) values[name].insert(value);
  }
  PoseSettings used;
  for (const auto& [name, all] : values) {
    for (const std::string& value : all) used[name] += (value == *all.begin() ? "" : ", ") + value;
  }
  return used;
}

std::vector<SharedRig> rigs_of(const NamedTrack& track) {
  std::vector<std::pair<SharedRig, int>> counts;
  for (int bone = 0; bone < track.bone_count(); ++bone) {
    const BoneTrack& records = track.bone(bone);
    for (int frame = 0; frame < records.end_frame(); ++frame) {
      if (!records.has_key(frame)) continue;
      const SharedRig rig = records.rig_at(frame);
      const auto known =
          std::ranges::find_if(counts, [&](const auto& count) { return is_same_rig(count.first, rig); });
      ++(known != counts.end() ? *known : counts.emplace_back(rig, 0)).second;
    }
  }
  std::ranges::stable_sort(counts, std::greater(), &std::pair<SharedRig, int>::second);
  std::vector<SharedRig> rigs;
  for (const auto& [rig, count] : counts) rigs.push_back(rig);
  return rigs;
}

SharedRig rig_of(const NamedTrack& track) {
  const std::vector<SharedRig> rigs = rigs_of(track);
  return rigs.empty() ? nullptr : rigs.front();
}

}  // namespace bonetrack
