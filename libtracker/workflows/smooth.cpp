#include "libtracker/workflows/smooth.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"

namespace bonetrack {
namespace {

Track filtered(const Track& track, const Vec3& centre, const SmoothOptions& options, bool fill_only) {
  return fill_only ? with_gaps_filled(track, centre, options.longest_gap) : smoothed(track, centre, options);
}

/// A frame that smoothing fills was never judged, and goes by the key before it.
PoseQuality nearest_quality(const BoneTrack& raw, int frame) {
  while (frame > 0 && !raw.has_key(frame)) --frame;
  return raw.at(frame).quality;
}

/// A wrong pose spreads into its neighbours. This flags those that would lie elsewhere without the suspect
/// ones.
void flag_neighbours(BoneTrack& result, const BoneTrack& raw, const Vec3& centre,
                     const SmoothOptions& options, bool fill_only) {
  Track trusted = raw.poses();
  for (int frame = 0; frame < raw.end_frame(); ++frame) {
    if (raw.is_suspect(frame)) trusted[frame].reset();
  }
  if (trusted == raw.poses()) return;
  trusted = filtered(trusted, centre, options, fill_only);
  for (int frame = 0; frame < raw.end_frame(); ++frame) {
    PoseRecord record = result.at(frame);
    if (!record.pose || record.quality.suspect()) continue;
    const PoseError harmless = nearest_quality(raw, frame).harmless_error();
    if (trusted[frame] &&
        pose_error(*record.pose, *trusted[frame], centre).within(harmless.mm, harmless.degrees))
      continue;
    record.quality.flag =
        "smoothing has drawn it towards a suspect pose nearby; correct that one, and smooth again";
    result.set(frame, std::move(record));
  }
}

}  // namespace

void declare(OptionTable& table, SmoothSettings& settings) {
  table.add(settings.cutoff_hz, {.name = "--cutoff",
                                 .help = "Of the Butterworth filter, which halves motion of this frequency",
                                 .value_name = "HZ"});
  table.add(settings.order, {.name = "--order",
                             .help = "Of each of the filter's two passes",
                             .value_name = "N",
                             .least = 1,
                             .greatest = kGreatestFilterOrder});
  table.add(
      settings.longest_gap,
      {.name = "--max-gap", .help = "Fill gaps of up to this many frames", .value_name = "N", .least = 0});
  table.add(settings.fill_only, {.name = "--fill-only", .help = "Fill the gaps, and do not filter"});
}

Smoothed smooth(const Loaded& loaded, const NamedTrack& raw, const Selection& selection,
                const SmoothSettings& settings, const Job& job) {
  const bool filter = settings.cutoff_hz.has_value();
  if (filter == settings.fill_only)
    throw InputError("give either the filter's cutoff, as in --cutoff 20, or --fill-only");
  const SmoothOptions options{filter ? loaded.required_frame_rate() : 0, settings.cutoff_hz.value_or(0),
                              settings.order, settings.longest_gap};
  if (filter) loaded.warn_of_playback_rate(job);
  SmoothSettings stored = settings;
  const SharedSettings made_with = shared_settings(
      table_of(stored).record(filter ? std::vector<std::string>{"--max-gap", "--cutoff", "--order"}
                                     : std::vector<std::string>{"--max-gap"}));

  const int frames = loaded.frame_count(raw);
  const FrameRange range = selection.frames_of(frames);
  const NamedTrack source = without_locks(selected(raw, {.frames = selection.frames}, frames));
  Smoothed result{.update = {.background = as_copies(source)}};
  for (const int index : posed_bones(source, selection, loaded.trial.bones)) {
    const Bone& bone = loaded.trial.bones[index];
    const BoneTrack& before = source.bone(index);
    const Track after = filtered(before.poses(), bone.centre, options, !filter);
    BoneTrack& records = result.update.results.edit(index);
    for (const int frame : range.frames()) {
      PoseRecord record = before.at(frame);
      if (record.pose != after[frame]) {
        record.pose = after[frame];
        record.quality.cost.reset();
        record.settings = made_with;
        record.rig = before.rig_at(frame);
      }
      records.set(frame, std::move(record));
    }
    flag_neighbours(records, before, bone.centre, options, !filter);
    result.update.redone.push_back(
        {index, std::min(range.first, range.last), std::max(range.first, range.last)});
    append_curves(result.residuals, bone.name, difference_curves(after, before.poses(), bone.centre));
    result.changes.emplace_back(index, compare_tracks(after, before.poses(), bone.centre));
  }
  loaded.warn_of_unknown_centres(job);
  return result;
}

void check_raw_poses_are_kept(const Project& project, const std::string& name, const TrackUpdate& update) {
  const NamedTrack& raw = find_track(project, name);
  for (const auto& [bone, first, last] : update.redone) {
    for (int frame = first; frame <= last; ++frame) {
      if (!raw.bone(bone).has_key(frame) || is_copy(raw.bone(bone).at(frame))) continue;
      throw InputError(project.file, fmt::format("the track '{}' would replace itself; choose the raw one "
                                                 "with --track, or another name with --save-as",
                                                 raw.name));
    }
  }
}

}  // namespace bonetrack
