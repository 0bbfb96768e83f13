#include "ui/model/tracking.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/workflows/track.h"
#include "ui/model/key_edits.h"

namespace bonetrack::ui {
namespace {

struct Run {
  std::string label{};
  std::vector<TrackOptions> passes{};  ///< All for the same bones.
  bool only_judges = false;
};

/// What the job thread has found, by bone and frame.
struct Harvest {
  std::map<std::array<int, 2>, Pose> poses{};
  std::map<std::array<int, 2>, PoseQuality> notes{};
  SharedSettings origin{};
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

void run_pass(const Trial& trial, TrackOptions options, const TaskTools& tools, LiveFeed* feed,
              Harvest& harvest) {
  gpu::Device& device = tools.device();
  harvest.origin = settings_of(options, device);
  options.on_pose = [&](int frame, int bone, const Pose& pose) {
    if (feed == nullptr) return;
    harvest.poses[{bone, frame}] = pose;
    // It stands if the run breaks off before the pose is judged.
    harvest.notes[{bone, frame}] = {.flag = "tracking broke off before this pose was checked"};
    feed->add({bone, frame}, pose);
  };
  const TrackResult result = track(device, trial, options, tools.job);
  for (const PoseReport& report : result.poses) {
    const std::array place{report.bone, report.frame};
    harvest.notes[place] = report.quality;
    const std::optional<Pose>& pose = result.tracks[report.bone][report.frame];
    if (pose && feed != nullptr) harvest.poses[place] = *pose;
  }
}

void store(const Harvest& harvest, const Run& run, Content& content) {
  for (const int bone : run.passes.front().bones) {
    BoneTrack& track = content.own_track(bone);
    for (const auto& [place, note] : harvest.notes) {
      const int frame = place[1];
      if (place[0] != bone || track.is_locked(frame) || (run.only_judges && !track.has_key(frame))) continue;
      const auto pose = harvest.poses.find(place);
      if (pose != harvest.poses.end() && pose->second != track.poses()[frame])
        track.put(frame, pose->second, harvest.origin);
      track.set_quality(frame, note);
    }
  }
}

std::string summary(const Harvest& harvest, const Outcome& outcome) {
  const auto suspect =
      std::ranges::count_if(harvest.notes, [](const auto& entry) { return !entry.second.flag.empty(); });
  return fmt::format(
      "{} {} {}; {}", outcome.succeeded() ? "Finished" : "Stopped after", harvest.notes.size(),
      harvest.notes.size() == 1 ? "pose" : "poses",
      suspect == 0 ? "none is suspect." : fmt::format("{} suspect. N goes to the next.", suspect));
}

void start_run(Session& session, const Run& run) {
  Document& document = session.document;
  session.require_idle();
  const std::vector<int>& bones = run.passes.front().bones;
  if (bones.empty()) throw InputError("No bone is to be tracked; tick one under Track in the list of bones.");
  for (const int bone : bones) {
    if (const std::string obstacle = document.obstacle(bone); !obstacle.empty()) throw InputError(obstacle);
  }
  const auto harvest = std::make_shared<Harvest>();
  const auto feed =
      run.only_judges ? nullptr : std::make_shared<LiveFeed>(session, !run.passes[0].first_frame);
  Task task{.title = run.only_judges ? "Checking" : "Tracking"};
  task.work = [run, harvest, feed, trial = document.trial()](const TaskTools& tools) {
    for (const TrackOptions& pass : run.passes) {
      if (!tools.job.stopped()) run_pass(trial, pass, tools, feed.get(), *harvest);
    }
  };
  task.done = [&session, run, harvest](const Outcome& outcome) {
    if (!session.document.is_tracking()) return;
    if (!harvest->notes.empty())
      session.document.edit(run.label, kPoses, [&](Content& content) { store(*harvest, run, content); });
    session.document.end_tracking();
    session.hint(summary(*harvest, outcome));
  };
  task.resume = [&session, run, harvest] {
    Run rest = run;
    for (TrackOptions& pass : rest.passes) {
      for (const auto& [place, pose] : harvest->poses) pass.start[place[0]][place[1]] = pose;
    }
    start_run(session, rest);
  };
  document.begin_tracking(bones);
  session.start(std::move(task));
}

/// The options for the current bone in the current frame alone, with no start.
TrackOptions for_this_frame(const Document& document, TrackOptions options) {
  const int bone = document.bone();
  if (const std::string obstacle = document.obstacle(bone); !obstacle.empty()) throw InputError(obstacle);
  options.bones = {bone};
  options.first_frame = options.last_frame = document.frame();
  options.start = Tracks(document.bone_count(), Track(document.frame_count()));
  options.keep_keys = false;
  return options;
}

}  // namespace

std::vector<int> bones_to_track(const Document& document) {
  std::vector<int> bones;
  for (int bone = 0; bone < document.bone_count(); ++bone) {
    if (document.source(bone).tracked && !document.source(bone).locked) bones.push_back(bone);
  }
  return bones;
}

void track_range(Session& session, TrackOptions options) {
  const Document& document = session.document;
  options.start = document.tracks();
  for (const int bone : options.bones) {
    const BoneTrack& track = document.track(bone);
    Track trusted = options.start[bone];
    for (int frame = 0; frame < document.frame_count(); ++frame) {
      if (track.is_suspect(frame) && !track.is_locked(frame)) trusted[frame].reset();
    }
    if (!options.keep_keys) options.start[bone] = std::move(trusted);
  }
  start_run(session, {"Track", {std::move(options)}});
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
  for (int other = first; other <= last; ++other) {
    if (track.is_locked(other) || (other == frame && track.has_keys()))
      forwards.start[bone][other] = document.pose(bone, other);
  }
  TrackOptions backwards = forwards;
  forwards.last_frame = last;
  backwards.last_frame = first;
  Run run{first == last ? "Track Frame" : "Track Doubtful Stretch"};
  if (first < frame) run.passes.push_back(backwards);
  if (last > frame || run.passes.empty()) run.passes.push_back(forwards);
  start_run(session, run);
}

void find_at(Session& session, const Sighting& pixels) {
  TrackOptions options = for_this_frame(session.document, {});
  options.hints.points.push_back({session.document.bone(), session.document.frame(), pixels});
  start_run(session, {"Find Bone", {options}});
}

void check_poses(Session& session) {
  const Document& document = session.document;
  TrackOptions options{.bones = bones_to_track(document), .start = document.tracks(), .keep_keys = true};
  std::erase_if(options.bones, [&](int bone) { return !document.track(bone).has_keys(); });
  if (options.bones.empty()) throw InputError("There are no poses to check; track or import some first.");
  start_run(session, {"Check Poses", {options}, true});
}

}  // namespace bonetrack::ui
