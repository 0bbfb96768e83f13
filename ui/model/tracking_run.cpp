#include "ui/model/tracking_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/workflows/track_output.h"
#include "ui/model/key_edits.h"
#include "ui/model/setup_check.h"

namespace bonetrack::ui {

/// What the job thread has found.
struct Harvest {
  NamedTrack earlier{};  ///< By the same run on a device that then failed. These poses are starts.
  NamedTrack results{};
  /// By bone and frame: the poses that were shown and that no pass has judged, as the run broke off.
  std::map<std::array<int, 2>, PoseRecord> unjudged{};
  std::vector<Finding> findings{};
  std::string remarks{};

  // The rest is set when the run ends.
  NamedTrack merged{};  ///< The track that the run began with, and its results.
  Warnings of_merging{};
  int poses = 0;
  int suspect = 0;
  int once_accepted = 0;  ///< Of the suspect ones.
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

namespace {

bool is_wanted(const Stretches& wanted, int bone, int frame) {
  return wanted.empty() || (wanted.contains(bone) && wanted.at(bone).contains(frame));
}

/// A pose that was accepted stays so if the run has found it again, to within half the tolerance.
void keep_acceptance(const PoseRecord& stored, PoseRecord& found, const Vec3& centre) {
  const PoseError harmless = found.quality.harmless_error();
  if (!stored.quality.accepted || !stored.pose || !found.pose || comes_of_a_check(found.quality.flag) ||
      !stored.quality.tolerance.within(found.quality.tolerance.mm, found.quality.tolerance.degrees) ||
      !pose_error(*stored.pose, *found.pose, centre).within(harmless.mm, harmless.degrees))
    return;
  found.quality.accepted = true;
  found.quality.flag.clear();
}

/// Merging a long trial's results takes longer than the window may wait, so it is done on the job thread.
void gather(Harvest& harvest, const Loaded& loaded) {
  const NamedTrack& stored = find_track(loaded.project, "");
  std::map<int, BoneTrack*> edited;
  for (const auto& [place, record] : harvest.unjudged) {
    const auto [bone, frame] = place;
    if (!edited.contains(bone)) edited[bone] = &harvest.results.edit(bone);
    PoseRecord found = record;
    keep_acceptance(stored.bone(bone).at(frame), found, loaded.trial.bones[bone].centre);
    edited[bone]->set(frame, std::move(found));
  }
  Project project = loaded.project;
  store_result(project, stored.name, {harvest.results}, harvest.of_merging.job());
  harvest.merged = find_track(project, stored.name);
  for (const PoseReport& report : harvest.results.reports()) {
    ++harvest.poses;
    if (!harvest.merged.bone(report.bone).is_suspect(report.frame)) continue;
    ++harvest.suspect;
    harvest.once_accepted += stored.bone(report.bone).at(report.frame).quality.accepted ? 1 : 0;
  }
}

std::string summary(const Harvest& harvest, const Outcome& outcome) {
  const std::string accepted =
      harvest.once_accepted == 0 ? "" : fmt::format(", of which you had accepted {}", harvest.once_accepted);
  return fmt::format("{} {} {}; {}{}", outcome.succeeded() ? "Finished" : "Stopped after", harvest.poses,
                     harvest.poses == 1 ? "pose" : "poses",
                     harvest.suspect == 0
                         ? "none is suspect."
                         : fmt::format("{} suspect{}. N goes to the next.", harvest.suspect, accepted),
                     harvest.remarks);
}

void take_harvest(Session& session, const Run& run, const NamedTrack& before, const Harvest& harvest,
                  const Outcome& outcome) {
  if (!session.document.is_tracking()) return;
  Warnings warnings;
  if (harvest.poses > 0) {
    session.document.edit(run.label, kPoses, [&](Content& content) {
      if (content.track() == before) {
        content.project.tracks.at(content.current()) = harvest.merged;
        warnings = harvest.of_merging;
      } else {
        // Other bones were edited meanwhile.
        store_result(content.project, std::string(content.project.current_track), {harvest.results},
                     warnings.job());
      }
    });
  }
  session.document.end_tracking();
  session.hint(summary(harvest, outcome));
  session.warn(warnings);
  tell_of_findings(session, harvest.findings);
}

void launch_run(Session& session, const Run& run, const NamedTrack& earlier) {
  Document& document = session.document;
  session.require_idle();
  if (run.bones.empty())
    throw InputError("No bone is to be tracked; tick one under Track in the list of bones.");
  for (const int bone : run.bones) {
    if (!run.moves_poses && document.has_media()) break;
    if (const std::string obstacle = document.obstacle(bone); !obstacle.empty()) throw InputError(obstacle);
  }
  const auto harvest = std::make_shared<Harvest>(Harvest{earlier});
  const auto feed = std::make_shared<LiveFeed>(session, run.leads_playhead);
  const Loaded loaded{document.project(), document.trial()};
  Task task{.title = run.verb + " " + names_of_bones(loaded.project, run.bones)};
  task.work = [&session, run, harvest, feed, loaded](const Tools& tools) {
    Runner runner(session, loaded, tools, *feed, *harvest);
    try {
      run.work(runner);
    } catch (...) {
      gather(*harvest, loaded);
      throw;
    }
    gather(*harvest, loaded);
  };
  task.done = [&session, run, harvest, before = document.content().track()](const Outcome& outcome) {
    take_harvest(session, run, before, *harvest, outcome);
  };
  task.resume = [&session, run, harvest] { launch_run(session, run, harvest->results); };
  document.begin_tracking(run.bones);
  session.start(std::move(task));
}

}  // namespace

const NamedTrack& Runner::results() const {
  return harvest_->results;
}

void Runner::track(NamedTrack start, TrackOptions options, const RunPlace& place, const Stretches& wanted) {
  merge(start, {harvest_->earlier});
  const SharedSettings settings = settings_of(options, tools_->device());
  const SharedRig rig = place.held ? *place.held : rig_of(start);
  options.on_pose = [&, keeps_keys = options.keep_keys](int frame, int bone, const Pose& pose) {
    if ((keeps_keys && start.bone(bone).has_key(frame)) || !is_wanted(wanted, bone, frame)) return;
    harvest_->unjudged[{bone, frame}] = {
        .pose = pose, .quality = {.flag = kBrokenOffFlag}, .settings = settings, .rig = rig};
    feed_->add({bone, frame}, pose);
  };
  const Tracked tracked = attempt(start, options, place);
  if (place.loaded != nullptr) harvest_->findings = tracked.record.findings;
  keep(tracked.update.results, wanted);
}

Tracked Runner::attempt(const NamedTrack& start, TrackOptions options, const RunPlace& place) const {
  options.on_search = [this](const std::vector<int>& bones) {
    session_->set_activity(bones.empty() ? "" : "Searching for " + names_of_bones(loaded_->project, bones));
  };
  return track_from(tools_->device(), loaded_->trial, start.has_keys() ? std::optional(start) : std::nullopt,
                    options, tools_->job, place);
}

void Runner::keep(const NamedTrack& found, const Stretches& wanted) {
  std::vector<BoneTrack> bones(found.bone_count());
  for (const PoseReport& report : found.reports()) {
    if (!is_wanted(wanted, report.bone, report.frame)) continue;
    PoseRecord record = found.bone(report.bone).at(report.frame);
    keep_acceptance(stored().bone(report.bone).at(report.frame), record,
                    loaded_->trial.bones[report.bone].centre);
    bones[report.bone].set(report.frame, std::move(record));
    harvest_->unjudged.erase({report.bone, report.frame});
  }
  merge(harvest_->results, {{"", std::move(bones)}});
}

void Runner::remark(const std::string& text) {
  harvest_->remarks += " " + text;
}

void start_run(Session& session, const Run& run) {
  launch_run(session, run, {});
}

std::string names_of_bones(const Project& project, const std::vector<int>& bones) {
  constexpr std::size_t kMostNamed = 3;
  const std::size_t named = bones.size() <= kMostNamed ? bones.size() : kMostNamed - 1;
  std::string text;
  for (std::size_t index = 0; index < named; ++index)
    text += (index == 0 ? "" : (index + 1 == bones.size() ? " and " : ", ")) +
            project.bones.at(bones[index]).name;
  return named == bones.size() ? text : fmt::format("{} and {} more", text, bones.size() - named);
}

}  // namespace bonetrack::ui
