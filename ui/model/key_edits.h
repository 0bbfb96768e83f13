#pragma once

// Edits of the current bone's keys. Each is one step of undo, and throws InputError, saying why, where the
// bone or its keys are locked. Those that act on the selected keys take the playhead's if none is selected.
// Moving, inserting, deleting, locking and accepting also take in the other selected bones that are not
// locked.

#include "ui/model/curves.h"
#include "ui/model/document.h"

namespace bonetrack::ui {

/// By frame, counted from the first.
using CopiedKeys = std::map<int, Pose>;

/// Makes `pose` the key of the current frame, and moves the other selected bones rigidly with it. One that
/// has no key, and whose leader in the same CT takes it along, gets none: the tracker finds it better than a
/// drag places it.
void set_pose(Document& document, const Pose& pose, const std::string& label, int gesture = 0);
/// The bone stays where it is.
void set_pivot(Document& document, const std::optional<Pose>& bone_from_pivot, int gesture = 0);
/// Moves the bone about its pivot from the pose `from`, or with the pivot's tool moves the pivot from
/// `pivot`.
void apply_tool(Document& document, const Pose& from, const Pose& pivot, const Motion& motion, int gesture);
void insert_key(Document& document);
void delete_keys(Document& document);
CopiedKeys copy_keys(const Document& document);
/// From the playhead on. Keys beyond the last frame are left out.
void paste_keys(Document& document, const CopiedKeys& keys);
/// Unlocks them if all are locked.
void toggle_key_locks(Document& document);
/// Draws each key halfway to the line between its neighbours.
void smooth_keys(Document& document);
/// Marks poses as right, in place of their quality flags.
void accept_keys(Document& document);
/// The same for the suspect frames that touch the current one.
void accept_stretch(Document& document);
void select_all_keys(Document& document);

/// The selected keys, dragged along one curve or along time.
class KeyDrag {
 public:
  explicit KeyDrag(Document& document);

  /// Both count from where the drag began.
  void change_value(int curve, double amount);
  void move_by_frames(int frames);
  void abandon() { document_->abandon(gesture_); }

 private:
  Document* document_;
  int gesture_;
  int bone_;
  std::set<int> frames_;
  BoneTrack before_;
  PoseCurves curves_;
};

/// The next frame in the direction `step` in which the current bone has a key.
std::optional<int> next_key(const Document& document, int step);

struct Place {
  int bone = 0;
  int frame = 0;
};

/// The next suspect pose of any bone, by frame and then bone, going round at the ends. With `by_stretch`,
/// only the first of each run of suspect frames counts.
std::optional<Place> next_suspect(const Document& document, int step, bool by_stretch = false);
int suspect_count(const Document& document);
/// The first and last frame of the run of suspect frames that touches `frame`; `frame` twice if none does.
std::array<int, 2> suspect_stretch(const BoneTrack& track, int frame, int frame_count);

}  // namespace bonetrack::ui
