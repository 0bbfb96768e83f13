#include "ui/model/arrangement.h"

#include "libtracker/estimation/pieces.h"

namespace bonetrack::ui {
namespace {

bool lay_in_one_ct(const Bone& a, const Bone& b) {
  if (!a.volume || !b.volume) return false;
  // The tracker takes meshes one by one, but those that state their patient space lay together all the same.
  const bool are_stated_meshes = !a.scan && !b.scan && a.bone_from_ct && b.bone_from_ct;
  return are_stated_meshes || may_share_ct(a, b);
}

}  // namespace

Arrangement::Arrangement(std::span<const Bone> bones) : places_(bones.size()) {
  const int count = static_cast<int>(bones.size());
  for (int bone = 0; bone < count; ++bone) {
    if (bones[bone].arrangement) places_[bone] = {count, *bones[bone].arrangement};
  }
  const auto bone_from_ct = [&](int bone) { return bones[bone].bone_from_ct.value_or(Pose{}); };
  for (int bone = 0; bone < count; ++bone) {
    Place& place = places_[bone];
    for (int other = 0; other < count && place.body < 0; ++other) {
      if (places_[other].body < 0 || !lay_in_one_ct(bones[bone], bones[other])) continue;
      place = {places_[other].body,
               places_[other].body_from_bone * bone_from_ct(other) * inverse(bone_from_ct(bone))};
    }
    if (place.body < 0) place.body = bone;
    place.centre = place.body_from_bone * bones[bone].centre;
  }
}

Pose Arrangement::other_from_own(int own, int other) const {
  return inverse(places_.at(other).body_from_bone) * places_.at(own).body_from_bone;
}

Pose Arrangement::pose_around(int bone, const Vec3& focus) const {
  Vec3 sum{};
  int count = 0;
  for (const Place& place : places_) {
    if (place.body != places_.at(bone).body) continue;
    sum += place.centre;
    ++count;
  }
  return Pose{.translation = focus - sum / count} * places_[bone].body_from_bone;
}

int Arrangement::nearest_placed(int bone, const std::vector<bool>& is_placed) const {
  const auto distance = [&](int other) { return norm(places_[other].centre - places_[bone].centre); };
  int nearest = -1;
  for (int other = 0; other < std::ssize(places_); ++other) {
    if (is_placed[other] && share_body(bone, other) && (nearest < 0 || distance(other) < distance(nearest)))
      nearest = other;
  }
  return nearest;
}

}  // namespace bonetrack::ui
