#include "ui/model/document.h"

#include <algorithm>
#include <utility>

#include "libtracker/autoscoper/overlay.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::ui {
namespace {

constexpr std::size_t kMostUndoSteps = 500;

int frames_with_poses(const Project& project) {
  int count = 1;
  for (const NamedTrack& named : project.tracks) count = std::max(count, named.frame_count());
  return count;
}

}  // namespace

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

void Document::open(Loaded loaded, bool saved) {
  trial_ = std::move(loaded.trial);
  trial_.bones.resize(loaded.project.bones.size());
  focus_ = has_media() ? common_focus(trial_.cameras()) : Vec3{};
  frame_count_ = has_media() ? trial_.frame_count() : frames_with_poses(loaded.project);
  file_ = loaded.project.file;
  content_ = content_of(std::move(loaded.project), frame_count_);
  const WindowEntries& entries = content_.setup.window;
  view_ = restore_view(entries, static_cast<int>(content_.setup.cameras.size()));
  frame_ = restore_index(entries, "frame", frame_count_);
  bone_ = bone_count() == 0 ? -1 : restore_index(entries, "bone", bone_count());
  selected_keys_.clear();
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
  for (const auto& [bone, track] : found_) content.own_track(bone) = track;
  Project project = project_of(content);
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
  return content_.setup.frame_rate ? content_.setup.frame_rate : frame_rate_of(trial_);
}

Pose Document::pivot(int bone) const {
  return source(bone).pivot.value_or(Pose{.translation = trial_.bones.at(bone).centre});
}

const BoneTrack& Document::track(int bone) const {
  const auto found = found_.find(bone);
  return found != found_.end() ? found->second : content_.sets[content_.current].bone(bone);
}

Tracks Document::tracks() const {
  return content_.sets[content_.current].poses(frame_count_);
}

Pose Document::pose(int bone, int frame) const {
  return pose_at(track(bone).poses(), frame, pivot(bone).translation)
      .value_or(Pose{.translation = focus_ - trial_.bones[bone].centre});
}

void Document::edit(const std::string& label, Changes changes, const std::function<void(Content&)>& change,
                    int gesture) {
  Content changed = content_;
  change(changed);
  if (gesture == 0 || gesture != last_gesture_)
    past_.push_back({label, std::move(content_), revision_, frame_, bone_});
  if (past_.size() > kMostUndoSteps) past_.pop_front();
  future_.clear();
  last_gesture_ = gesture;
  content_ = std::move(changed);
  revision_ = ++revisions_;
  content_changed(changes);
}

void Document::abandon(int gesture) {
  if (gesture == 0 || gesture != last_gesture_) return;
  std::deque<Step> discarded;
  travel(past_, discarded);
}

std::string Document::undo_label() const {
  return past_.empty() || is_tracking() ? "" : past_.back().label;
}

std::string Document::redo_label() const {
  return future_.empty() || is_tracking() ? "" : future_.back().label;
}

void Document::undo() {
  if (!undo_label().empty()) travel(past_, future_);
}

void Document::redo() {
  if (!redo_label().empty()) travel(future_, past_);
}

void Document::travel(std::deque<Step>& from, std::deque<Step>& to) {
  Step step = std::move(from.back());
  from.pop_back();
  std::swap(step.content, content_);
  std::swap(step.revision, revision_);
  // Going to where the edit was made shows what is undone.
  frame_ = step.frame;
  if (std::exchange(bone_, step.bone) != step.bone) selected_keys_.clear();
  to.push_back(std::move(step));
  last_gesture_ = 0;
  content_changed(kPoses | kSetup | kFrame | kSelection);
}

void Document::content_changed(Changes changes) {
  const Project& setup = content_.setup;
  for (std::size_t camera = 0; camera < trial_.views.size(); ++camera)
    trial_.views[camera].filters = setup.cameras[camera].filters;
  for (std::size_t bone = 0; bone < trial_.bones.size(); ++bone) {
    trial_.bones[bone].name = setup.bones[bone].name;
    trial_.bones[bone].pivot = setup.bones[bone].pivot;
  }
  trial_.render_size = setup.render_size;
  trial_.background_threshold = setup.background_threshold;
  if (std::erase_if(selected_keys_, [&](int key) { return !track(bone_).has_key(key); }) > 0)
    changes |= kSelection;
  announce(changes | kStatus);
}

void Document::mark_saved(int revision, const std::filesystem::path& file) {
  if (revision < opened_revision_) return;
  saved_revision_ = revision;
  file_ = file;
  announce(kStatus);
}

void Document::begin_tracking(const std::vector<int>& bones) {
  for (const int bone : bones) found_.emplace(bone, track(bone));
  announce(kStatus);
}

void Document::show_found(int bone, int frame, const Pose& pose) {
  if (const auto found = found_.find(bone); found != found_.end()) found->second.put(frame, pose);
}

void Document::end_tracking() {
  found_.clear();
  content_changed(kPoses);
}

std::string Document::obstacle(int bone) const {
  if (bone < 0) return "This trial has no bones.";
  if (!has_media()) return "The trial's files are missing; say where they went first.";
  if (found_.contains(bone)) return source(bone).name + " is being tracked; wait, or cancel with Esc.";
  return source(bone).locked ? source(bone).name + " is locked; unlock it in the list of bones." : "";
}

void Document::set_frame(int frame) {
  frame = std::clamp(frame, 0, std::max(frame_count_ - 1, 0));
  if (std::exchange(frame_, frame) != frame) announce(kFrame);
}

void Document::set_bone(int bone) {
  if (bone < 0 || bone >= bone_count() || bone == bone_) return;
  bone_ = bone;
  selected_keys_.clear();
  announce(kSelection);
}

void Document::select_keys(std::set<int> frames) {
  std::erase_if(frames, [&](int key) { return bone_ < 0 || !track(bone_).has_key(key); });
  selected_keys_ = std::move(frames);
  announce(kSelection);
}

void Document::switch_set(int set) {
  if (set < 0 || set >= std::ssize(content_.sets) || set == content_.current || is_tracking()) return;
  content_.compared = std::exchange(content_.current, set);
  last_gesture_ = 0;
  content_changed(kPoses);
}

void Document::change_view(const std::function<void(ViewState&)>& change) {
  change(view_);
  announce(kView);
}

}  // namespace bonetrack::ui
