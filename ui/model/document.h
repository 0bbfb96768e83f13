#pragma once

#include <deque>
#include <functional>
#include <set>

#include "libtracker/workflows/open.h"
#include "ui/model/content.h"
#include "ui/model/view_state.h"

namespace bonetrack::ui {

/// What an observer is told has changed, as bits.
enum Change : std::uint16_t {
  kOpened = 1,  ///< Another trial, or none. It comes with every other bit.
  kPoses = 2,   ///< Keys, their notes, or the named tracks.
  kSetup = 4,   ///< Bones' switches and pivots, filters.
  kFrame = 8,
  kSelection = 16,  ///< The current bone, or the selected keys.
  kView = 32,
  kStatus = 64,  ///< The file's name, what undo would do, or a job.
};
using Changes = unsigned;

/// An observer is called for as long as this lives.
using Subscription = std::shared_ptr<void>;

/// The open trial: its content with the history of edits, and where the user is in it. One thread uses it.
class Document {
 public:
  Document();

  [[nodiscard]] Subscription observe(Changes wanted, std::function<void()> observer);
  void announce(Changes changes);

  /// Replaces everything, the history included. `saved` says that a file holds this very content.
  void open(Loaded loaded, bool saved = true);
  void close() { open({}); }
  [[nodiscard]] bool is_open() const { return !content_.setup.cameras.empty(); }
  [[nodiscard]] bool has_media() const { return !trial_.views.empty(); }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// All that is to be saved, with the poses that a running job has found so far.
  [[nodiscard]] Project project() const;

  [[nodiscard]] const Content& content() const { return content_; }
  /// With the content's filters, names and pivots.
  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] int frame_count() const { return frame_count_; }
  [[nodiscard]] int bone_count() const { return static_cast<int>(content_.setup.bones.size()); }
  [[nodiscard]] const BoneSource& source(int bone) const { return content_.setup.bones.at(bone); }
  [[nodiscard]] std::array<double, 3> colour(int bone) const;
  /// The project's, or else the videos'.
  [[nodiscard]] std::optional<double> frame_rate() const;
  /// Where the cameras look.
  [[nodiscard]] const Vec3& focus() const { return focus_; }
  /// `bone_from_pivot`.
  [[nodiscard]] Pose pivot(int bone) const;
  [[nodiscard]] const BoneTrack& track(int bone) const;
  [[nodiscard]] Tracks tracks() const;
  /// The key, or the curve between keys. A bone with no key stands where the cameras look.
  [[nodiscard]] Pose pose(int bone, int frame) const;

  /// One step of undo. Edits that follow each other with the same `gesture`, other than 0, are one step.
  /// If `change` throws, nothing has changed.
  void edit(const std::string& label, Changes changes, const std::function<void(Content&)>& change,
            int gesture = 0);
  int new_gesture() { return ++gestures_; }
  /// Takes back a gesture that is under way, leaving nothing to redo.
  void abandon(int gesture);
  /// Empty where there is nothing to undo or redo, and while tracking.
  [[nodiscard]] std::string undo_label() const;
  [[nodiscard]] std::string redo_label() const;
  void undo();
  void redo();

  /// Names the content: undo brings back the earlier number.
  [[nodiscard]] int revision() const { return revision_; }
  [[nodiscard]] bool is_modified() const { return revision_ != saved_revision_ || is_tracking(); }
  /// Has no effect if another trial has been opened since `revision`.
  void mark_saved(int revision, const std::filesystem::path& file);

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
  void set_bone(int bone);
  /// Frames in which the current bone has a key.
  [[nodiscard]] const std::set<int>& selected_keys() const { return selected_keys_; }
  void select_keys(std::set<int> frames);
  /// The set that was current becomes the one to compare with.
  void switch_set(int set);

  [[nodiscard]] const ViewState& view() const { return view_; }
  void change_view(const std::function<void(ViewState&)>& change);

 private:
  struct Step {
    std::string label;
    Content content;
    int revision;
    int frame;
    int bone;
  };
  struct Observer {
    Changes wanted;
    std::weak_ptr<std::function<void()>> call;
  };

  void travel(std::deque<Step>& from, std::deque<Step>& to);
  void content_changed(Changes changes);

  Content content_;
  Trial trial_;
  Vec3 focus_;
  std::filesystem::path file_;
  int frame_count_ = 0;
  std::map<int, BoneTrack> found_;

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
  std::set<int> selected_keys_;
  ViewState view_;
  std::vector<Observer> observers_;
};

}  // namespace bonetrack::ui
