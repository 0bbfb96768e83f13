#pragma once

#include <deque>
#include <functional>
#include <set>

#include "libtracker/scene/motion_capture.h"
#include "libtracker/workflows/open.h"
#include "ui/model/arrangement.h"
#include "ui/model/content.h"
#include "ui/model/view_state.h"

namespace bonetrack::ui {

/// What an observer is told has changed, as bits.
enum Change : std::uint16_t {
  kOpened = 1,  ///< Another trial, or none. It comes with every other bit.
  kPoses = 2,   ///< Keys, their notes, or the named tracks.
  kSetup = 4,   ///< Bones' switches and pivots, filters.
  kFrame = 8,
  kSelection = 16,  ///< The selected bones or keys, or the bones that are shown alone.
  kView = 32,
  kStatus = 64,   ///< The file's name, what undo would do, or a job.
  kLoaded = 128,  ///< Other cameras, videos or bones. It comes with every bit but kOpened.
};
using Changes = unsigned;

/// For a pose that a run has found and not yet judged.
inline constexpr const char* kBrokenOffFlag = "tracking broke off before this pose was checked";

/// An observer is called for as long as this lives.
using Subscription = std::shared_ptr<void>;

/// Stands for what `file` held at some time, and is never current: a save merges with what it holds now.
Snapshot past_snapshot(Project project, const std::filesystem::path& file);

/// The open trial: its content with the history of edits, and where the user is in it. One thread uses it.
class Document {
 public:
  Document();

  [[nodiscard]] Subscription observe(Changes wanted, std::function<void()> observer);
  void announce(Changes changes);

  /// Replaces everything, the history included. `saved` says that a file holds this very content.
  void open(Loaded loaded, bool saved = true);
  void close() { open({}); }
  [[nodiscard]] bool is_open() const { return has_cameras() || bone_count() > 0; }
  /// False for poses that were measured elsewhere.
  [[nodiscard]] bool has_cameras() const { return !content_.project.cameras.empty(); }
  [[nodiscard]] bool has_media() const { return !trial_.views.empty(); }
  /// Whether its files are loaded, with or without cameras.
  [[nodiscard]] bool has_shapes() const {
    return has_media() || (!trial_.bones.empty() && trial_.bones.front().volume);
  }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// All that is to be saved, with the poses that a running job has found so far, which are flagged.
  [[nodiscard]] Project project() const;
  /// What the workflows take.
  [[nodiscard]] Loaded loaded() const { return {project(), trial_, base_}; }
  /// What the file held that the content descends from; null where that is not known.
  [[nodiscard]] const Snapshot& base() const { return base_; }
  /// Differs for each trial that is opened.
  [[nodiscard]] int opening() const { return opened_revision_; }

  [[nodiscard]] const Content& content() const { return content_; }
  /// With the content's filters, names and pivots.
  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] int frame_count() const { return frame_count_; }
  [[nodiscard]] int bone_count() const { return static_cast<int>(content_.project.bones.size()); }
  [[nodiscard]] const BoneSource& source(int bone) const { return content_.project.bones.at(bone); }
  [[nodiscard]] std::array<double, 3> colour(int bone) const;
  /// The project's, or else the videos'.
  [[nodiscard]] std::optional<double> frame_rate() const;
  /// Null until its C3D has been read, or if it has none.
  [[nodiscard]] const std::shared_ptr<const MotionCapture>& motion_capture() const { return motion_capture_; }
  void set_motion_capture(std::shared_ptr<const MotionCapture> capture);
  /// The project's and the C3D's.
  [[nodiscard]] Events events() const;
  /// Where the cameras look.
  [[nodiscard]] const Vec3& focus() const { return focus_; }
  /// `bone_from_pivot`.
  [[nodiscard]] Pose pivot(int bone) const;
  [[nodiscard]] const BoneTrack& track(int bone) const;
  [[nodiscard]] Tracks tracks() const;
  [[nodiscard]] const Arrangement& arrangement() const { return arrangement_; }
  /// Whether it has a key in any frame.
  [[nodiscard]] bool is_placed(int bone) const { return is_placed_.at(bone); }
  /// The bone that one with no key moves with: the nearest of its body that has keys, or else -1.
  [[nodiscard]] int leader_of(int bone) const { return arrangement_.nearest_placed(bone, is_placed_); }
  /// The key, or the curve between keys. A bone with no key lies beside its leader as the arrangement says,
  /// and a body with no key at all stands where the cameras look.
  [[nodiscard]] Pose pose(int bone, int frame) const;
  /// What that pose is drawn with, and what an edit of it keeps.
  [[nodiscard]] SharedRig rig(int bone, int frame) const;
  /// With the correction of the current bone's pose in the current frame: what clicks and drags go through.
  [[nodiscard]] Camera camera(int index) const;
  [[nodiscard]] Trial corrected_trial() const;
  /// The camera's image that shows the current frame's moment best; another one, if the camera is out of
  /// step.
  [[nodiscard]] int image_shown(int camera) const;

  /// One step of undo. Edits that follow each other with the same `gesture`, other than 0, are one step.
  /// If `change` throws, nothing has changed.
  void edit(const std::string& label, Changes changes, const std::function<void(Content&)>& change,
            int gesture = 0);
  /// One step of undo, to a project of other cameras or bones, whose files have been loaded.
  void change_trial(const std::string& label, Loaded changed);
  /// One step of undo, to the content merged with a newer snapshot of the file. Undoing it takes the other
  /// program's changes out of the document, and not out of the file.
  void take_merged(Loaded merged, bool has_other_trial, bool differs_from_file);
  int new_gesture() { return ++gestures_; }
  /// Takes back a gesture that is under way, leaving nothing to redo.
  void abandon(int gesture);
  /// Empty where there is nothing to undo or redo, while tracking, and for a merge during a save.
  [[nodiscard]] std::string undo_label() const;
  [[nodiscard]] std::string redo_label() const;
  void undo();
  void redo();

  /// Names the content: undo brings back the earlier number.
  [[nodiscard]] int revision() const { return revision_; }
  [[nodiscard]] bool has_edits() const { return revision_ != saved_revision_; }
  /// Whether closing would lose something.
  [[nodiscard]] bool is_modified() const { return has_edits() || is_tracking() || is_file_lost_; }
  void mark_unmodified();
  /// For a file that is gone or cannot be read.
  void set_file_lost(bool is_lost);
  void begin_saving() { is_saving_ = true; }
  /// The content of `revision` is now in the file of `saved`, which is null if nothing was written.
  void end_saving(int revision, const Snapshot& saved);
  [[nodiscard]] bool is_saving() const { return is_saving_; }

  /// While bones are tracked, the poses found are shown in place of their keys without being an edit.
  void begin_tracking(const std::vector<int>& bones);
  void show_found(int bone, int frame, const Pose& pose);
  void end_tracking();
  [[nodiscard]] bool is_tracking() const { return !found_.empty(); }
  /// Why the bone's keys cannot be edited now; empty if they can.
  [[nodiscard]] std::string obstacle(int bone) const;

  [[nodiscard]] int frame() const { return frame_; }
  void set_frame(int frame);
  /// -1 in a trial without bones.
  [[nodiscard]] int bone() const { return bone_; }
  /// Selects it alone.
  void set_bone(int bone);
  /// In order, with the current one among them. They are moved, fitted and accepted together.
  [[nodiscard]] const std::vector<int>& selected_bones() const { return selected_bones_; }
  [[nodiscard]] bool is_selected(int bone) const;
  /// The current bone becomes `current` if that is among them; else it stays if it is, or becomes the first.
  /// None changes nothing.
  void select_bones(std::vector<int> bones, int current = -1);
  /// Leaves all but the selected bones out of the views, which is no edit. When other bones are selected,
  /// they take their place, and with their group if several were shown.
  void show_alone(bool on);
  [[nodiscard]] bool shows_some_alone() const { return !alone_.empty(); }
  [[nodiscard]] bool is_left_out(int bone) const { return shows_some_alone() && !alone_.contains(bone); }
  /// It is switched on, and not left out.
  [[nodiscard]] bool is_shown(int bone) const { return source(bone).shown && !is_left_out(bone); }
  /// Frames in which the current bone has a key.
  [[nodiscard]] const std::set<int>& selected_keys() const { return selected_keys_; }
  void select_keys(std::set<int> frames);
  /// The track that was current becomes the one to compare with.
  void switch_track(int index);

  [[nodiscard]] const ViewState& view() const { return view_; }
  void change_view(const std::function<void(ViewState&)>& change);

 private:
  struct Step {
    std::string label;
    Content content;
    int revision;
    int frame;
    int bone;
    std::optional<Trial> trial{};  ///< Set if the step changes it.
    /// Set for a merge: the base on this step's side, and that on the other.
    std::optional<std::array<Snapshot, 2>> bases{};
    std::size_t records = 0;  ///< The poses that it shares with no later step.
  };
  struct Observer {
    Changes wanted;
    std::weak_ptr<std::function<void()>> call;
  };

  [[nodiscard]] CameraCorrection correction(int camera) const;
  void push_step(const std::string& label);
  void forget_old_steps();
  /// Without announcing it.
  void take_selection(std::vector<int> bones, int current);
  void note_placed_bones();
  /// Without announcing it.
  void replace_content(const std::string& label, Loaded changed, bool has_other_trial);
  void set_trial(Trial trial, const Project& project);
  [[nodiscard]] std::string label_of_last(const std::deque<Step>& steps) const;
  void cross_merge(Step& step);
  void travel(std::deque<Step>& from, std::deque<Step>& to);
  void content_changed(Changes changes);

  Content content_;
  Trial trial_;
  std::shared_ptr<const MotionCapture> motion_capture_;
  Vec3 focus_;
  std::filesystem::path file_;
  Snapshot base_;
  bool is_saving_ = false;
  bool is_file_lost_ = false;
  int frame_count_ = 0;
  std::map<int, BoneTrack> found_;
  Arrangement arrangement_;
  // To find that a long track has no key takes too long to be done for each pose that is drawn.
  std::vector<bool> has_stored_keys_;
  std::vector<bool> is_placed_;  ///< The same, with the poses that are being found.

  std::deque<Step> past_;
  std::deque<Step> future_;
  int revisions_ = 0;
  int revision_ = 0;
  int opened_revision_ = 0;
  int saved_revision_ = 0;
  int gestures_ = 0;
  int last_gesture_ = 0;

  int frame_ = 0;
  int bone_ = -1;
  std::vector<int> selected_bones_;
  std::set<int> alone_;
  std::set<int> selected_keys_;
  ViewState view_;
  std::vector<Observer> observers_;
};

}  // namespace bonetrack::ui
