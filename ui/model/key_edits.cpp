#include "ui/model/key_edits.h"

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/estimation/pieces.h"

namespace bonetrack::ui {
namespace {

SharedSettings by_hand() {
  return shared_settings({{"method", "hand"}});
}

int editable_bone(const Document& document) {
  if (const std::string obstacle = document.obstacle(document.bone()); !obstacle.empty())
    throw InputError(obstacle);
  return document.bone();
}

std::set<int> chosen_keys(const Document& document) {
  if (!document.selected_keys().empty()) return document.selected_keys();
  if (document.bone() < 0 || !document.track(document.bone()).has_key(document.frame()))
    throw InputError("There is no key here; select keys in the timeline first.");
  return {document.frame()};
}

std::set<int> unlocked_keys(const Document& document) {
  std::set<int> frames = chosen_keys(document);
  std::erase_if(frames, [&](int frame) { return document.track(document.bone()).is_locked(frame); });
  if (frames.empty()) throw InputError("These keys are locked; unlock them with L.");
  return frames;
}

void edit_track(Document& document, const std::string& label, const std::function<void(BoneTrack&)>& change) {
  const int bone = editable_bone(document);
  document.edit(label, kPoses, [&](Content& content) { change(content.own_track(bone)); });
}

/// The current one first. Throws if that one cannot be edited.
std::vector<int> editable_bones(const Document& document) {
  std::vector<int> bones{editable_bone(document)};
  for (const int bone : document.selected_bones()) {
    if (bone != document.bone() && document.obstacle(bone).empty()) bones.push_back(bone);
  }
  return bones;
}

void edit_selected(Document& document, const std::string& label,
                   const std::function<void(int bone, BoneTrack&)>& change) {
  const std::vector<int> bones = editable_bones(document);
  document.edit(label, kPoses, [&](Content& content) {
    for (const int bone : bones) change(bone, content.own_track(bone));
  });
}

/// The selected bones that need a key in the current frame to move with the current one, which comes first.
std::vector<int> bones_to_move(const Document& document) {
  std::vector<int> movable = editable_bones(document);
  if (document.track(document.bone()).is_locked(document.frame()))
    throw InputError("This key is locked; unlock it with L.");
  std::erase_if(movable, [&](int bone) { return document.track(bone).is_locked(document.frame()); });
  std::vector<int> keyed;
  for (const int bone : movable) {
    // Only within one CT does the tracker find a bone from its neighbour's key.
    const auto takes_it_along = [&](int other) {
      return may_share_ct(document.trial().bones[bone], document.trial().bones[other]);
    };
    const int leader = document.leader_of(bone);
    const bool follows = leader < 0 ? std::ranges::any_of(keyed, takes_it_along)
                                    : std::ranges::count(movable, leader) > 0 && takes_it_along(leader);
    if (bone == document.bone() || document.is_placed(bone) || !follows) keyed.push_back(bone);
  }
  return keyed;
}

void accept_frames(Document& document, const std::function<std::set<int>(const BoneTrack&)>& frames_of,
                   const char* if_none) {
  std::map<int, std::set<int>> waiting;
  for (const int bone : editable_bones(document)) {
    const BoneTrack& track = document.track(bone);
    for (const int frame : frames_of(track)) {
      if (track.is_suspect(frame) || (track.has_key(frame) && !track.at(frame).quality.accepted))
        waiting[bone].insert(frame);
    }
  }
  if (waiting.empty()) throw InputError(if_none);
  document.edit("Accept Poses", kPoses, [&](Content& content) {
    for (const auto& [bone, frames] : waiting) {
      BoneTrack& track = content.own_track(bone);
      for (const int frame : frames) {
        PoseQuality quality = track.at(frame).quality;
        quality.flag.clear();
        quality.accepted = true;
        track.set_quality(frame, quality);
      }
    }
  });
}

std::optional<int> key_after(const BoneTrack& track, int frame, int step) {
  for (frame += step; frame >= 0 && frame < std::ssize(track.poses()); frame += step) {
    if (track.poses()[frame]) return frame;
  }
  return std::nullopt;
}

}  // namespace

void set_pose(Document& document, const Pose& pose, const std::string& label, int gesture) {
  const std::vector<int> bones = bones_to_move(document);
  const int frame = document.frame();
  const Pose before = document.pose(document.bone(), frame);
  const Vec3 pivot = document.pivot(document.bone()).translation;
  const Motion motion = motion_between(before, pose, pivot);
  const SharedSettings settings = by_hand();
  const auto move_all = [&](Content& content) {
    for (const int bone : bones) {
      const Pose own = document.pose(bone, frame);
      content.own_track(bone).put(
          frame, bone == document.bone() ? pose : moved(own, inverse(own) * (before * pivot), motion),
          settings, document.rig(bone, frame));
    }
  };
  document.edit(label, kPoses, move_all, gesture);
}

void set_pivot(Document& document, const std::optional<Pose>& bone_from_pivot, int gesture) {
  const int bone = editable_bone(document);
  document.edit(
      "Move Pivot", kSetup | kPoses,
      [&](Content& content) { content.project.bones[bone].pivot = bone_from_pivot; }, gesture);
}

void apply_tool(Document& document, const Pose& from, const Pose& pivot, const Motion& motion, int gesture) {
  const Tool tool = document.view().tool;
  if (tool == Tool::kPivot) {
    set_pivot(document, inverse(from) * moved(from * pivot, {}, motion), gesture);
  } else {
    const std::string what = document.selected_bones().size() > 1 ? "Bones" : "Bone";
    set_pose(document, moved(from, pivot.translation, motion),
             (tool == Tool::kRotate ? "Rotate " : "Move ") + what, gesture);
  }
}

void insert_key(Document& document) {
  const int frame = document.frame();
  if (std::ranges::all_of(editable_bones(document),
                          [&](int bone) { return document.track(bone).has_key(frame); }))
    throw InputError("This frame already has a key.");
  edit_selected(document, "Insert Key", [&](int bone, BoneTrack& track) {
    if (!track.has_key(frame))
      track.put(frame, document.pose(bone, frame), by_hand(), document.rig(bone, frame));
  });
}

void delete_keys(Document& document) {
  edit_selected(document, "Delete Keys", [&](int, BoneTrack& track) {
    for (const int frame : unlocked_keys(document)) track.put(frame, std::nullopt);
  });
}

CopiedKeys copy_keys(const Document& document) {
  const std::set<int> frames = chosen_keys(document);
  CopiedKeys keys;
  for (const int frame : frames)
    keys[frame - *frames.begin()] = *document.track(document.bone()).poses()[frame];
  return keys;
}

void paste_keys(Document& document, const CopiedKeys& keys) {
  if (keys.empty()) throw InputError("No keys have been copied.");
  const SharedSettings settings = by_hand();
  std::set<int> pasted;
  edit_track(document, "Paste Keys", [&](BoneTrack& track) {
    for (const auto& [offset, pose] : keys) {
      const int frame = document.frame() + offset;
      if (frame < document.frame_count() &&
          track.put(frame, pose, settings, document.rig(document.bone(), frame)))
        pasted.insert(frame);
    }
    if (pasted.empty()) throw InputError("The keys here are locked; unlock them with L.");
  });
  document.select_keys(pasted);
}

void toggle_key_locks(Document& document) {
  const std::set<int> frames = chosen_keys(document);
  const bool lock = !std::ranges::all_of(
      frames, [&](int frame) { return document.track(document.bone()).is_locked(frame); });
  edit_selected(document, lock ? "Lock Keys" : "Unlock Keys", [&](int, BoneTrack& track) {
    for (const int frame : frames) track.set_locked(frame, lock && track.has_key(frame));
  });
}

void smooth_keys(Document& document) {
  edit_track(document, "Smooth Keys", [&](BoneTrack& track) {
    const Track raw = track.poses();
    const Vec3 pivot = document.pivot(document.bone()).translation;
    for (const int frame : unlocked_keys(document)) {
      const std::optional<int> before = key_after(track, frame, -1);
      const std::optional<int> after = key_after(track, frame, 1);
      if (!before || !after) continue;
      const Pose between =
          blend(*raw[*before], *raw[*after], pivot, 1.0 * (frame - *before) / (*after - *before));
      // The flag stays: smoothing does not mend a suspect pose.
      track.set(frame, {.pose = blend(*raw[frame], between, pivot, 0.5),
                        .quality = {.flag = track.at(frame).quality.flag},
                        .settings = by_hand(),
                        .rig = track.rig_at(frame)});
    }
  });
}

void accept_keys(Document& document) {
  const std::set<int>& selected = document.selected_keys();
  accept_frames(
      document, [&](const BoneTrack&) { return selected.empty() ? std::set{document.frame()} : selected; },
      "There is no pose here that is still to be accepted.");
}

void accept_stretch(Document& document) {
  const auto suspect_frames = [&](const BoneTrack& track) {
    const auto [first, last] = suspect_stretch(track, document.frame(), document.frame_count());
    std::set<int> frames;
    for (int frame = first; frame <= last; ++frame) {
      if (track.is_suspect(frame)) frames.insert(frame);
    }
    return frames;
  };
  accept_frames(document, suspect_frames, "No suspect frame touches this one; N goes to the next.");
}

void select_all_keys(Document& document) {
  std::set<int> frames;
  for (int frame = 0; frame < document.frame_count(); ++frame) frames.insert(frames.end(), frame);
  document.select_keys(std::move(frames));
}

KeyDrag::KeyDrag(Document& document)
    : document_(&document),
      gesture_(document.new_gesture()),
      bone_(editable_bone(document)),
      frames_(unlocked_keys(document)),
      before_(document.track(bone_)),
      curves_(curves_of(before_.poses(), document.pivot(bone_).translation)) {}

void KeyDrag::change_value(int curve, double amount) {
  BoneTrack track = before_;
  const SharedSettings settings = by_hand();
  for (const int frame : frames_) {
    SixNumbers six = curves_.values[frame];
    six.at(curve) += amount;
    track.put(frame, curves_.pose_of(six), settings, before_.rig_at(frame));
  }
  document_->edit("Drag Keys", kPoses, [&](Content& content) { content.own_track(bone_) = track; }, gesture_);
}

void KeyDrag::move_by_frames(int frames) {
  frames = std::max(std::min(frames, document_->frame_count() - 1 - *frames_.rbegin()), -*frames_.begin());
  if (std::ranges::any_of(frames_, [&](int frame) { return before_.is_locked(frame + frames); })) return;
  BoneTrack track = before_;
  const SharedSettings settings = by_hand();
  std::set<int> places;
  for (const int frame : frames_) track.put(frame, std::nullopt);
  for (const int frame : frames_) {
    track.put(frame + frames, before_.poses()[frame], settings, before_.rig_at(frame));
    places.insert(frame + frames);
  }
  document_->edit(
      "Drag Keys", kPoses,
      [&](Content& content) { content.own_track(bone_) = frames == 0 ? before_ : track; }, gesture_);
  document_->select_keys(places);
}

std::optional<int> next_key(const Document& document, int step) {
  if (document.bone() < 0) return std::nullopt;
  return key_after(document.track(document.bone()), document.frame(), step);
}

std::optional<Place> next_suspect(const Document& document, int step, bool by_stretch) {
  const int bones = document.bone_count();
  const int count = bones * document.frame_count();
  const int here = document.frame() * bones + document.bone();
  for (int distance = 1; distance <= count; ++distance) {
    const int index = (here + step * distance + count) % count;
    const BoneTrack& track = document.track(index % bones);
    const int frame = index / bones;
    if (track.is_suspect(frame) && !(by_stretch && track.is_suspect(frame - 1)))
      return Place{index % bones, frame};
  }
  return std::nullopt;
}

int suspect_count(const Document& document) {
  int count = 0;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    const BoneTrack& track = document.track(bone);
    for (int frame = 0; frame < document.frame_count(); ++frame) count += track.is_suspect(frame) ? 1 : 0;
  }
  return count;
}

std::array<int, 2> suspect_stretch(const BoneTrack& track, int frame, int frame_count) {
  std::array stretch{frame, frame};
  while (stretch[0] > 0 && track.is_suspect(stretch[0] - 1)) --stretch[0];
  while (stretch[1] + 1 < frame_count && track.is_suspect(stretch[1] + 1)) ++stretch[1];
  return stretch;
}

}  // namespace bonetrack::ui
