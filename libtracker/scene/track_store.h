// The one store of tracks: in a project, in the window, in the server and in Python.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/scene/quality.h"
#include "libtracker/scene/rig.h"
#include "libtracker/scene/track.h"

namespace bonetrack {

/// How some poses were made, by the names of the command line's flags: {"method": "pso", "seed": "1"}.
using PoseSettings = std::map<std::string, std::string>;
/// Null where they are not known.
using SharedSettings = std::shared_ptr<const PoseSettings>;

SharedSettings shared_settings(PoseSettings settings);

/// All that is kept of one bone in one frame. A frame may be flagged and have no pose.
struct PoseRecord {
  std::optional<Pose> pose{};
  PoseQuality quality{};
  bool locked = false;  ///< No edit, run or import replaces the pose.
  SharedSettings settings{};
  SharedRig rig{};  ///< The correction of the cameras that the pose was found with.

  [[nodiscard]] bool empty() const { return !pose && !locked && quality == PoseQuality{}; }
  bool operator==(const PoseRecord& other) const;
};

/// The records of one bone. Any frame may be read, and one that was never set is empty. Frames before 0 hold
/// what a frame offset has cut off, so that it comes back when the offset does.
class BoneTrack {
 public:
  BoneTrack() = default;
  explicit BoneTrack(Track poses, const SharedSettings& settings = {});

  /// From frame 0.
  [[nodiscard]] const Track& poses() const { return poses_; }
  /// No record lies before the first frame, which is at most 0, or from the end on.
  [[nodiscard]] int first_frame() const { return cut_off_.empty() ? 0 : cut_off_.begin()->first; }
  [[nodiscard]] int end_frame() const { return static_cast<int>(poses_.size()); }

  [[nodiscard]] PoseRecord at(int frame) const;
  [[nodiscard]] bool has_key(int frame) const { return covers(frame) && poses_[frame]; }
  [[nodiscard]] bool has_keys() const;
  [[nodiscard]] bool is_locked(int frame) const { return has_key(frame) && notes_[frame].locked; }
  [[nodiscard]] bool is_suspect(int frame) const { return covers(frame) && notes_[frame].quality.suspect(); }

  /// That of the frame's key, or else of the nearest.
  [[nodiscard]] SharedRig rig_at(int frame) const;

  /// Replaces a record, locked or not.
  void set(int frame, PoseRecord record);
  void set_quality(int frame, PoseQuality quality);
  void set_locked(int frame, bool locked);
  /// Sets or removes a key, and forgets what was known of the old one. A locked key stays: false is returned.
  bool put(int frame, const std::optional<Pose>& pose, const SharedSettings& settings = {},
           const SharedRig& rig = {});
  /// Gives each of the first `frame_count` frames that has no key the pose of `pose_at`, and a neighbour's
  /// rig.
  void fill_with_curve(const Vec3& centre, int frame_count);
  /// Makes `poses` at least this long.
  void lengthen(int frame_count);

  /// Empty frames at the end do not count.
  bool operator==(const BoneTrack& other) const;

 private:
  struct Note {
    PoseQuality quality{};
    bool locked = false;
    SharedSettings settings{};
    SharedRig rig{};
  };

  [[nodiscard]] bool covers(int frame) const { return frame >= 0 && frame < end_frame(); }

  Track poses_;
  std::vector<Note> notes_;  ///< As long as `poses_`.
  std::map<int, PoseRecord> cut_off_;
};

/// One result for the whole trial, such as one rater's. Copies share the bones that they have not changed.
class NamedTrack {
 public:
  NamedTrack() = default;
  NamedTrack(std::string track_name, std::vector<BoneTrack> bones);
  /// Poses that nothing has judged.
  static NamedTrack of_poses(std::string track_name, const Tracks& poses,
                             const SharedSettings& settings = {});

  std::string name;

  [[nodiscard]] int bone_count() const { return static_cast<int>(bones_.size()); }
  /// The greatest end frame.
  [[nodiscard]] int frame_count() const;
  [[nodiscard]] bool has_keys() const;
  /// Empty for a bone that was added to the project after this track was made.
  [[nodiscard]] const BoneTrack& bone(int index) const;
  /// Copies the bone's records, so call it once for many changes. The result lasts until this track is
  /// copied.
  BoneTrack& edit(int index);
  void set_bone_count(int count);
  /// The rig that a bone is drawn and edited with: its own, or for a bone with no key that of the others.
  [[nodiscard]] SharedRig rig_at(int bone_index, int frame) const;

  /// The bare poses, cut or lengthened to `frames`.
  [[nodiscard]] Tracks poses(int frames) const;
  [[nodiscard]] Tracks poses() const { return poses(frame_count()); }
  /// A report for each record from frame 0 on, by frame.
  [[nodiscard]] std::vector<PoseReport> reports() const;

  bool operator==(const NamedTrack& other) const;

 private:
  std::vector<std::shared_ptr<const BoneTrack>> bones_;
};

/// Each setting with all the values that the poses were made with, such as "method": "auto, hand".
PoseSettings settings_used(const NamedTrack& track);

/// The distinct rigs of its poses, null among them, with that of most poses first. Empty if it has no pose.
std::vector<SharedRig> rigs_of(const NamedTrack& track);
/// The first of those.
SharedRig rig_of(const NamedTrack& track);

}  // namespace bonetrack
