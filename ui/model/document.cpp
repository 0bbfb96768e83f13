#include "ui/model/document.h"

#include <algorithm>
#include <utility>

#include "libtracker/autoscoper/overlay.h"
#include "libtracker/scene/drawn_pose.h"
#include "libtracker/workflows/motion_capture.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::ui {
namespace {

constexpr std::size_t kMostUndoSteps = 500;
/// About 500 MB. A step keeps a copy of each bone's track that it has changed: 60,000 poses, where thirty
/// bones of a long trial were moved.
constexpr std::size_t kMostUndoRecords = 2'000'000;
constexpr std::size_t kLeastUndoSteps = 20;
constexpr Changes kAllOfContent = kPoses | kSetup | kFrame | kSelection;
constexpr Changes kAllOfTrial = ~Changes{kOpened};

int frames_with_poses(const Project& project) {
  int count = 1;
  for (const NamedTrack& named : project.tracks) count = std::max(count, named.frame_count());
  return count;
}

std::size_t unshared_records(const Content& before, const Content& after) {
  std::size_t count = 0;
  for (const NamedTrack& track : before.project.tracks) {
    const NamedTrack* later = track_named(after.project, track.name);
    for (int bone = 0; later != nullptr && bone < track.bone_count(); ++bone)
      count += &track.bone(bone) == &later->bone(bone) ? 0 : track.bone(bone).end_frame();
  }
  return count;
}

}  // namespace

Snapshot past_snapshot(Project project, const std::filesystem::path& file) {
  project.file = file;
  return std::make_shared<const ProjectSnapshot>(ProjectSnapshot{std::move(project)});
}

Document::Document() : content_(content_of({}, 0)) {}

Subscription Document::observe(Changes wanted, std::function<void()> observer) {
  const auto call = std::make_shared<std::function<void()>>(std::move(observer));
  std::erase_if(observers_, [](const Observer& old) { return old.call.expired(); });
  observers_.push_back({wanted, call});
  return call;
}

void Document::announce(Changes changes) {
  // A copy, as observers make and destroy others.
  for (const Observer& observer : std::vector(observers_)) {
    if ((observer.wanted & changes) == 0) continue;
    if (const auto call = observer.call.lock()) (*call)();
  }
}

void Document::set_trial(Trial trial, const Project& project) {
  trial_ = std::move(trial);
  trial_.bones.resize(project.bones.size());
  focus_ = has_media() ? common_focus(trial_.cameras()) : Vec3{};
  frame_count_ = has_media() ? trial_.frame_count() : frames_with_poses(project);
  view_.cameras.resize(project.cameras.size());
  view_.contact.reset();
  view_.landmark_drafts.clear();
  frame_ = std::min(frame_, frame_count_ - 1);
  bone_ = std::min(std::max(bone_, 0), static_cast<int>(project.bones.size()) - 1);
  selected_bones_.assign(bone_ < 0 ? 0 : 1, bone_);
  alone_.clear();
  selected_keys_.clear();
}

void Document::open(Loaded loaded, bool saved) {
  set_trial(std::move(loaded.trial), loaded.project);
  file_ = loaded.project.file;
  base_ = std::move(loaded.snapshot);
  is_saving_ = is_file_lost_ = false;
  content_ = content_of(std::move(loaded.project), frame_count_);
  const WindowEntries& entries = content_.project.window;
  view_ = restore_view(entries, static_cast<int>(content_.project.cameras.size()));
  frame_ = restore_index(entries, "frame", frame_count_);
  // With no images, the frames before the bones' first poses show nothing.
  for (int bone = 0, stored = frame_; stored == 0 && content_.project.cameras.empty() && bone < bone_count();
       ++bone) {
    if (content_.track().bone(bone).has_keys())
      frame_ = std::max(frame_, posed_range({content_.track().bone(bone).poses()}).first);
  }
  bone_ = bone_count() == 0 ? -1 : restore_index(entries, "bone", bone_count());
  selected_bones_.assign(bone_ < 0 ? 0 : 1, bone_);
  found_.clear();
  past_.clear();
  future_.clear();
  last_gesture_ = 0;
  revision_ = opened_revision_ = ++revisions_;
  saved_revision_ = saved ? revision_ : -1;
  content_changed(~0U);
}

Project Document::project() const {
  Content content = content_;
  for (const auto& [bone, found] : found_) {
    BoneTrack& track = content.own_track(bone);
    for (int frame = 0; frame < found.end_frame(); ++frame) {
      const std::optional<Pose>& pose = found.poses()[frame];
      if (pose && (!track.has_key(frame) || pose != track.poses()[frame]))
        track.set(frame, {.pose = pose, .quality = {.flag = kBrokenOffFlag}, .rig = found.rig_at(frame)});
    }
  }
  Project project = std::move(content.project);
  project.file = file_;
  store_view(view_, project.window);
  project.window["frame"] = std::to_string(frame_);
  project.window["bone"] = std::to_string(std::max(bone_, 0));
  return project;
}

std::array<double, 3> Document::colour(int bone) const {
  const Colour usual = bone_colour(bone);
  return source(bone).colour.value_or(std::array<double, 3>{usual[0], usual[1], usual[2]});
}

std::optional<double> Document::frame_rate() const {
  return content_.project.frame_rate ? content_.project.frame_rate : frame_rate_of(trial_);
}

void Document::set_motion_capture(std::shared_ptr<const MotionCapture> capture) {
  motion_capture_ = std::move(capture);
  announce(kSetup);
}

Events Document::events() const {
  return all_events(content_.project.events, motion_capture_ ? motion_capture_->events : Events{});
}

Pose Document::pivot(int bone) const {
  return source(bone).pivot.value_or(Pose{.translation = trial_.bones.at(bone).centre});
}

const BoneTrack& Document::track(int bone) const {
  const auto found = found_.find(bone);
  return found != found_.end() ? found->second : content_.track().bone(bone);
}

Tracks Document::tracks() const {
  return content_.track().poses(frame_count_);
}

Pose Document::pose(int bone, int frame) const {
  if (is_placed(bone)) return pose_at(track(bone).poses(), frame, pivot(bone).translation).value();
  const int leader = leader_of(bone);
  return leader < 0 ? arrangement_.pose_around(bone, focus_)
                    : pose(leader, frame) * arrangement_.other_from_own(bone, leader);
}

SharedRig Document::rig(int bone, int frame) const {
  if (bone < 0 || bone >= bone_count()) return nullptr;
  if (!has_stored_keys_[bone])
    bone = static_cast<int>(std::ranges::find(has_stored_keys_, true) - has_stored_keys_.begin());
  return content_.track().bone(bone).rig_at(frame);
}

CameraCorrection Document::correction(int camera) const {
  return correction_of(rig(std::max(bone_, 0), frame_), camera);
}

Camera Document::camera(int index) const {
  return corrected(trial_.views.at(index).camera, correction(index));
}

Trial Document::corrected_trial() const {
  Trial trial = trial_;
  for (int index = 0; index < std::ssize(trial.views); ++index) trial.views[index].camera = camera(index);
  return trial;
}

int Document::image_shown(int camera) const {
  const double offset = trial_.views.at(camera).time_offset_frames + correction(camera).time_offset_frames;
  return std::clamp(frame_ - frames_to_shown_key(offset), 0, frame_count_ - 1);
}

void Document::edit(const std::string& label, Changes changes, const std::function<void(Content&)>& change,
                    int gesture) {
  Content changed = content_;
  change(changed);
  if (gesture == 0 || gesture != last_gesture_) push_step(label);
  last_gesture_ = gesture;
  content_ = std::move(changed);
  forget_old_steps();
  revision_ = ++revisions_;
  content_changed(changes);
}

void Document::push_step(const std::string& label) {
  past_.push_back({label, content_, revision_, frame_, bone_});
  future_.clear();
}

void Document::forget_old_steps() {
  if (past_.empty()) return;
  past_.back().records = unshared_records(past_.back().content, content_);
  std::size_t records = 0;
  for (const Step& step : past_) records += step.records;
  while (past_.size() > (records > kMostUndoRecords ? kLeastUndoSteps : kMostUndoSteps)) {
    records -= past_.front().records;
    past_.pop_front();
  }
}

void Document::replace_content(const std::string& label, Loaded changed, bool has_other_trial) {
  push_step(label);
  if (has_other_trial) {
    past_.back().trial = trial_;
    set_trial(std::move(changed.trial), changed.project);
  }
  const std::string compared = content_.compared < 0 ? "" : content_.project.tracks[content_.compared].name;
  content_ = content_of(std::move(changed.project), frame_count_);
  for (int index = 0; index < std::ssize(content_.project.tracks); ++index) {
    if (content_.project.tracks[index].name == compared && index != content_.current())
      content_.compared = index;
  }
  forget_old_steps();
  last_gesture_ = 0;
  revision_ = ++revisions_;
}

void Document::change_trial(const std::string& label, Loaded changed) {
  replace_content(label, std::move(changed), true);
  content_changed(kAllOfTrial);
}

void Document::take_merged(Loaded merged, bool has_other_trial, bool differs_from_file) {
  const bool had_edits = has_edits() || differs_from_file;
  const Snapshot old_base = std::exchange(base_, merged.snapshot);
  // Without videos the tracks give the trial its length.
  has_other_trial = has_other_trial || !has_media();
  replace_content("Merge Changes on Disk", std::move(merged), has_other_trial);
  past_.back().bases = {old_base, base_};
  saved_revision_ = had_edits ? -1 : revision_;
  content_changed(has_other_trial ? kAllOfTrial : kPoses | kSetup);
}

void Document::abandon(int gesture) {
  if (gesture == 0 || gesture != last_gesture_) return;
  std::deque<Step> discarded;
  travel(past_, discarded);
}

std::string Document::label_of_last(const std::deque<Step>& steps) const {
  return steps.empty() || is_tracking() || (is_saving_ && steps.back().bases) ? "" : steps.back().label;
}

std::string Document::undo_label() const {
  return label_of_last(past_);
}

std::string Document::redo_label() const {
  return label_of_last(future_);
}

void Document::undo() {
  if (!undo_label().empty()) travel(past_, future_);
}

void Document::redo() {
  if (!redo_label().empty()) travel(future_, past_);
}

/// The base must gain and lose the other program's changes with the content, or a save would take their
/// absence for an edit.
void Document::cross_merge(Step& step) {
  auto [there, here] = *step.bases;
  if (base_ != here) {
    // The document has been saved since, in the same file or in another.
    const bool is_same_file = base_ && here && base_->is_of(here->project.file);
    there = !is_same_file ? base_
                          : past_snapshot(merge_projects(content_.project, base_->project,
                                                         step.content.project, Side::kTheirs)
                                              .project,
                                          file_);
  }
  step.bases = {base_, there};
  base_ = there;
}

void Document::travel(std::deque<Step>& from, std::deque<Step>& to) {
  Step step = std::move(from.back());
  from.pop_back();
  if (step.bases) cross_merge(step);
  const Changes changes = step.trial ? kAllOfTrial : kAllOfContent;
  if (step.trial) set_trial(std::exchange(*step.trial, trial_), step.content.project);
  std::swap(step.content, content_);
  std::swap(step.revision, revision_);
  // Going to where the edit was made shows what is undone.
  frame_ = std::min(step.frame, frame_count_ - 1);
  const int bone = std::min(std::max(step.bone, 0), bone_count() - 1);
  if (bone != bone_) take_selection(is_selected(bone) ? selected_bones_ : std::vector{bone}, bone);
  to.push_back(std::move(step));
  last_gesture_ = 0;
  content_changed(changes);
}

void Document::content_changed(Changes changes) {
  const Project& setup = content_.project;
  for (std::size_t camera = 0; camera < trial_.views.size(); ++camera)
    trial_.views[camera].filters = setup.cameras[camera].filters;
  for (std::size_t bone = 0; bone < trial_.bones.size(); ++bone) {
    trial_.bones[bone].name = setup.bones[bone].name;
    trial_.bones[bone].pivot = setup.bones[bone].pivot;
    trial_.bones[bone].arrangement = setup.bones[bone].arrangement;
    trial_.bones[bone].coordinate_system = setup.bones[bone].coordinate_system;
  }
  arrangement_ = Arrangement(trial_.bones);
  note_placed_bones();
  trial_.render_size = setup.render_size;
  trial_.simplex_offsets = setup.simplex_offsets;
  trial_.background_threshold = setup.background_threshold;
  if (std::erase_if(selected_keys_, [&](int key) { return !track(bone_).has_key(key); }) > 0)
    changes |= kSelection;
  announce(changes | kStatus);
}

void Document::note_placed_bones() {
  has_stored_keys_.clear();
  is_placed_.clear();
  for (int bone = 0; bone < bone_count(); ++bone) {
    has_stored_keys_.push_back(content_.track().bone(bone).has_keys());
    is_placed_.push_back(found_.contains(bone) ? track(bone).has_keys() : has_stored_keys_.back());
  }
}

void Document::mark_unmodified() {
  saved_revision_ = revision_;
  announce(kStatus);
}

void Document::set_file_lost(bool is_lost) {
  if (std::exchange(is_file_lost_, is_lost) != is_lost) announce(kStatus);
}

void Document::end_saving(int revision, const Snapshot& saved) {
  is_saving_ = false;
  if (saved) {
    saved_revision_ = revision;
    base_ = saved;
    file_ = saved->project.file;
    is_file_lost_ = false;
  }
  announce(kStatus);
}

void Document::begin_tracking(const std::vector<int>& bones) {
  for (const int bone : bones) found_.emplace(bone, track(bone));
  announce(kStatus);
}

void Document::show_found(int bone, int frame, const Pose& pose) {
  const auto found = found_.find(bone);
  if (found != found_.end() && found->second.put(frame, pose, {}, rig(bone, frame))) is_placed_[bone] = true;
}

void Document::end_tracking() {
  found_.clear();
  content_changed(kPoses);
}

std::string Document::obstacle(int bone) const {
  if (bone < 0) return "This trial has no bones.";
  if (!has_shapes()) return "The trial's files are missing; say where they went first.";
  if (found_.contains(bone)) return source(bone).name + " is being tracked; wait, or cancel with Esc.";
  return source(bone).locked ? source(bone).name + " is locked; unlock it in the list of bones." : "";
}

void Document::set_frame(int frame) {
  frame = std::clamp(frame, 0, std::max(frame_count_ - 1, 0));
  if (std::exchange(frame_, frame) != frame) announce(kFrame);
}

void Document::set_bone(int bone) {
  select_bones({bone});
}

bool Document::is_selected(int bone) const {
  return std::ranges::binary_search(selected_bones_, bone);
}

void Document::select_bones(std::vector<int> bones, int current) {
  std::erase_if(bones, [&](int bone) { return bone < 0 || bone >= bone_count(); });
  if (bones.empty()) return;
  if (std::ranges::count(bones, current) == 0)
    current = std::ranges::count(bones, bone_) > 0 ? bone_ : bones.front();
  std::ranges::sort(bones);
  bones.erase(std::unique(bones.begin(), bones.end()), bones.end());
  if (bones == selected_bones_ && current == bone_) return;
  take_selection(std::move(bones), current);
  announce(kSelection);
}

void Document::take_selection(std::vector<int> bones, int current) {
  selected_bones_ = std::move(bones);
  if (std::exchange(bone_, current) != current) selected_keys_.clear();
  if (std::ranges::none_of(selected_bones_, [&](int bone) { return is_left_out(bone); })) return;
  const std::string group = alone_.size() > 1 ? source(bone_).group : "";
  alone_ = {selected_bones_.begin(), selected_bones_.end()};
  for (int bone = 0; !group.empty() && bone < bone_count(); ++bone) {
    if (source(bone).group == group) alone_.insert(bone);
  }
}

void Document::show_alone(bool on) {
  alone_.clear();
  if (on) alone_.insert(selected_bones_.begin(), selected_bones_.end());
  announce(kSelection);
}

void Document::select_keys(std::set<int> frames) {
  std::erase_if(frames, [&](int key) { return bone_ < 0 || !track(bone_).has_key(key); });
  selected_keys_ = std::move(frames);
  announce(kSelection);
}

void Document::switch_track(int index) {
  const std::vector<NamedTrack>& tracks = content_.project.tracks;
  if (index < 0 || index >= std::ssize(tracks) || index == content_.current() || is_tracking()) return;
  content_.compared = content_.current();
  content_.project.current_track = tracks[index].name;
  last_gesture_ = 0;
  content_changed(kPoses);
}

void Document::change_view(const std::function<void(ViewState&)>& change) {
  change(view_);
  announce(kView);
}

}  // namespace bonetrack::ui
