#include "libtracker/workflows/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/judge.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// The entries of a tracking run's record that are about `track`. It must have one for each pose, or a pose
/// that nothing has judged would pass for a good one.
TrackRecord matching_record(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                            const Selection& selection) {
  TrackRecord record = read_record(file);
  const auto refuse = [&](const std::string& cause) {
    throw InputError(file, cause + "; without --track-report the poses are judged anew");
  };
  if (record.bones != bone_names(loaded.project)) refuse("it is about other bones than the trial's");
  const std::vector<int> bones = selection.bones_of(record.bones.size());
  const FrameRange range = selection.frames_of(track.frame_count());
  Tracks unjudged = track.poses();
  std::erase_if(record.poses, [&](const PoseReport& pose) {
    if (pose.frame >= track.frame_count()) refuse("it is about a longer trial");
    unjudged[pose.bone][pose.frame].reset();
    return std::ranges::count(bones, pose.bone) == 0 || !range.contains(pose.frame);
  });
  for (const int bone : bones) {
    const auto first =
        std::ranges::find_if(unjudged[bone], [](const auto& pose) { return pose.has_value(); });
    if (first != unjudged[bone].end())
      refuse(fmt::format("it says nothing of {} in frame {}", record.bones[bone],
                         first - unjudged[bone].begin()));
  }
  return record;
}

}  // namespace

void declare(OptionTable& table, ReportSettings& settings) {
  table.add(settings.track_report, {.name = "--track-report",
                                    .help = "What `track --report` wrote with these poses",
                                    .value_name = "F.json"});
  table.add(settings.title, {.name = "--title", .help = "The page's title (default: the trial's name)"});
  table.add(settings.worst_frames, {.name = "--worst",
                                    .help = "How many of the worst frames are shown",
                                    .value_name = "N",
                                    .least = 0,
                                    .greatest = 100});
}

void write_report(const fs::path& file, const Loaded& loaded, const NamedTrack& track,
                  const Selection& selection, const ReportSettings& settings, RunFiles& files,
                  const Tools& tools) {
  loaded.require_videos("a report");
  files.add_input(settings.track_report, "the file of --track-report");
  files.claim_output(file);
  const NamedTrack chosen = selected(track, selection, loaded.trial.frame_count());
  const bool judges = settings.track_report.empty();
  TrackRecord record = judges ? judge(tools.device(), loaded.trial, track, selection, {}, tools.job).record
                              : matching_record(settings.track_report, loaded, chosen, selection);
  if (tools.job.stopped()) return;
  for (PoseReport& pose : record.poses) {
    const PoseQuality stored = chosen.bone(pose.bone).at(pose.frame).quality;
    if (!pose.suspect() && !(judges && stored.unchecked())) pose.quality.flag = stored.flag;
    if (stored.accepted && !comes_of_a_check(pose.quality.flag)) pose.quality.flag = stored.flag;
  }

  const std::string name =
      loaded.project.file.empty() ? "Untitled trial" : utf8_from_path(loaded.project.file.stem());
  const std::string page =
      format_report(tools.device(), loaded.trial, chosen.poses(), drawn_poses(loaded.trial, track, selection),
                    record, {settings.title.value_or(name), settings.worst_frames}, tools.job);
  if (!tools.job.stopped()) write_file(file, page);
}

}  // namespace bonetrack
