#include "ui/model/tracking.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/workflows/judge.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/track_output.h"
#include "ui/model/key_edits.h"
#include "ui/model/setup_check.h"

namespace bonetrack::ui {
namespace {

struct Run {
  std::string label{};
  std::vector<TrackOptions> passes{};  ///< All for the same bones.
  NamedTrack start{};
  bool only_judges = false;
  RunPlace place{};
  bool may_check = false;  ///< The set-up, if the trial fits badly.
};

/// What the job thread has found.
struct Harvest {
  std::vector<TrackUpdate> updates{};  ///< Of the passes that have ended.
  /// By bone and frame: the poses that were shown and that no pass has judged, as the run broke off.
  std::map<std::array<int, 2>, PoseRecord> unjudged{};
  std::map<std::array<int, 2>, bool> is_suspect{};
  std::vector<Finding> findings{};

  /// The whole run as one update.
  [[nodiscard]] TrackUpdate update() const {
    NamedTrack all;
    for (const TrackUpdate& one : updates) merge(all, {one.results});
    std::map<int, BoneTrack*> edited;
    for (const auto& [place, record] : unjudged) {
      if (!edited.contains(place[0])) edited[place[0]] = &all.edit(place[0]);
      edited[place[0]]->set(place[1], record);
    }
    return {all};
  }
};

/// Hands poses to the document in bunches, however fast they come.
class LiveFeed : public std::enable_shared_from_this<LiveFeed> {
 public:
  LiveFeed(Session& session, bool leads_playhead)
      : session_(&session), playhead_(leads_playhead ? session.document.frame() : -1) {}

  void add(const Place& place, const Pose& pose) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) session_->post([feed = shared_from_this()] { feed->deliver(); });
    waiting_.emplace_back(place, pose);
  }

 private:
  void deliver() {
    std::vector<std::pair<Place, Pose>> poses;
    {
      const std::scoped_lock lock(mutex_);
      poses.swap(waiting_);
    }
    Document& document = session_->document;
    if (!document.is_tracking()) return;
    for (const auto& [place, pose] : poses) document.show_found(place.bone, place.frame, pose);
    // The playhead follows until the user moves it.
    playhead_ = playhead_ == document.frame() ? poses.back().first.frame : -1;
    if (playhead_ >= 0) document.set_frame(playhead_);
    document.announce(kPoses);
  }

  Session* session_;
  int playhead_;
  std::mutex mutex_;
  std::vector<std::pair<Place, Pose>> waiting_;
};

void run_pass(const Loaded& loaded, const Run& run, TrackOptions options, const Tools& tools, LiveFeed* feed,
              Harvest& harvest) {
  gpu::Device& device = tools.device();
  const Trial& trial = loaded.trial;
  RunPlace place = run.place;
  place.loaded = run.may_check ? &loaded : nullptr;
  const SharedSettings settings = settings_of(options, device);
  const SharedRig rig = run.place.held.value_or(rig_of(run.start));
  options.on_pose = [&, keeps_keys = options.keep_keys](int frame, int bone, const Pose& pose) {
    if (keeps_keys && run.start.bone(bone).has_key(frame)) return;
    harvest.unjudged[{bone, frame}] = {
        .pose = pose, .quality = {.flag = kBrokenOffFlag}, .settings = settings, .rig = rig};
    harvest.is_suspect[{bone, frame}] = true;
    feed->add({bone, frame}, pose);
  };
  const std::optional<NamedTrack> start = run.start.has_keys() ? std::optional(run.start) : std::nullopt;
  Tracked tracked = run.only_judges ? judge(device, trial, run.start, {}, {}, tools.job)
                                    : track_from(device, trial, start, options, tools.job, place);
  if (run.may_check) harvest.findings = tracked.record.findings;
  for (const PoseReport& report : tracked.record.poses) {
    harvest.unjudged.erase({report.bone, report.frame});
    harvest.is_suspect[{report.bone, report.frame}] = report.suspect();
  }
  harvest.updates.push_back(std::move(tracked.update));
}

std::string summary(const Harvest& harvest, const Outcome& outcome) {
  const std::size_t count = harvest.is_suspect.size();
  const auto suspect =
      std::ranges::count_if(harvest.is_suspect, [](const auto& pose) { return pose.second; });
  return fmt::format(
      "{} {} {}; {}", outcome.succeeded() ? "Finished" : "Stopped after", count,
      count == 1 ? "pose" : "poses",
      suspect == 0 ? "none is suspect." : fmt::format("{} suspect. N goes to the next.", suspect));
}

void start_run(Session& session, const Run& run) {
  Document& document = session.document;
  session.require_idle();
  const std::vector<int>& bones = run.passes.front().bones;
  if (bones.empty()) throw InputError("No bone is to be tracked; tick one under Track in the list of bones.");
  for (const int bone : bones) {
    if (run.only_judges && document.has_media()) break;  // It moves no pose, so a lock is no obstacle.
    if (const std::string obstacle = document.obstacle(bone); !obstacle.empty()) throw InputError(obstacle);
  }
  const auto harvest = std::make_shared<Harvest>();
  const auto feed =
      run.only_judges ? nullptr : std::make_shared<LiveFeed>(session, !run.passes[0].first_frame);
  Task task{.title = run.only_judges ? "Checking" : "Tracking"};
  task.work = [run, harvest, feed,
               loaded = Loaded{document.project(), document.trial()}](const Tools& tools) {
    for (const TrackOptions& pass : run.passes) {
      if (!tools.job.stopped()) run_pass(loaded, run, pass, tools, feed.get(), *harvest);
    }
  };
  task.done = [&session, run, harvest](const Outcome& outcome) {
    if (!session.document.is_tracking()) return;
    Warnings warnings;
    if (!harvest->is_suspect.empty()) {
      session.document.edit(run.label, kPoses, [&](Content& content) {
        store_result(content.project, std::string(content.project.current_track), harvest->update(),
                     warnings.job());
      });
    }
    session.document.end_tracking();
    session.hint(summary(*harvest, outcome));
    session.warn(warnings);
    tell_of_findings(session, harvest->findings);
  };
  task.resume = [&session, run, harvest] {
    Run rest = run;
    merge(rest.start, harvest->update());
    start_run(session, rest);
  };
  document.begin_tracking(bones);
  session.start(std::move(task));
}

/// The options for the current bone in the current frame alone.
TrackOptions for_this_frame(const Document& document, TrackOptions options) {
  const int bone = document.bone();
  if (const std::string obstacle = document.obstacle(bone); !obstacle.empty()) throw InputError(obstacle);
  options.bones = {bone};
  options.first_frame = options.last_frame = document.frame();
  options.keep_keys = false;
  return options;
}

/// A run that fits the current bone among the others. So little of a trial says nothing of its cameras.
Run touch_up(const Document& document, std::string label, BoneTrack start) {
  NamedTrack all = trusted_keys(document.content().track(), {});
  all.edit(document.bone()) = std::move(start);
  return {.label = std::move(label),
          .start = std::move(all),
          .place = {.held = document.rig(document.bone(), document.frame()), .tells_of_rig = false}};
}

}  // namespace

std::vector<int> bones_to_track(const Document& document) {
  std::vector<int> bones;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (document.source(bone).tracked && !document.source(bone).locked) bones.push_back(bone);
  }
  return bones;
}

void track_range(Session& session, const TrackOptions& options) {
  const NamedTrack& track = session.document.content().track();
  const std::optional<SharedRig> held = rig_to_hold(track, options);
  // The findings then come with a button, and not as warnings.
  const bool may_check = is_sound(held.value_or(nullptr));
  start_run(session,
            {"Track", {options}, trusted_keys(track, options), false, {held, !may_check}, may_check});
}

void track_everything(Session& session) {
  track_range(session, {.bones = bones_to_track(session.document)});
}

void track_frame(Session& session, const TrackOptions& options) {
  const Document& document = session.document;
  TrackOptions forwards = for_this_frame(document, options);
  const int bone = document.bone();
  const int frame = document.frame();
  const BoneTrack& track = document.track(bone);
  const auto [first, last] = suspect_stretch(track, frame, document.frame_count());
  if (first == last && track.is_locked(frame)) throw InputError("This key is locked; unlock it with L.");
  Track start(document.frame_count());
  for (int other = first; other <= last; ++other) {
    if (track.is_locked(other) || (other == frame && track.has_keys()))
      start[other] = document.pose(bone, other);
  }
  TrackOptions backwards = forwards;
  forwards.last_frame = last;
  backwards.last_frame = first;
  Run run = touch_up(document, first == last ? "Track Frame" : "Track Suspect Frames", BoneTrack(start));
  if (first < frame) run.passes.push_back(backwards);
  if (last > frame || run.passes.empty()) run.passes.push_back(forwards);
  start_run(session, run);
}

void find_at(Session& session, const Sighting& pixels) {
  TrackOptions options = for_this_frame(session.document, {});
  options.hints.points.push_back({session.document.bone(), session.document.frame(), pixels});
  Run run = touch_up(session.document, "Find Bone", {});
  run.passes.push_back(options);
  start_run(session, run);
}

void check_poses(Session& session) {
  const Document& document = session.document;
  TrackOptions options{.bones = Selection{}.bones_of(document.bone_count())};
  std::erase_if(options.bones, [&](int bone) { return !document.track(bone).has_keys(); });
  if (options.bones.empty()) throw InputError("There are no poses to check; track or import some first.");
  const NamedTrack poses = selected(document.content().track(), {options.bones}, document.frame_count());
  start_run(session, {"Check Poses", {options}, poses, true});
}

}  // namespace bonetrack::ui
