#include "libtracker/workflows/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libtracker/autoscoper/guess_numbers.h"
#include "libtracker/autoscoper/scorer.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/format_1_frames.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack {
namespace {

bool show_frame(ClassicScene& scene, int frame, const Job& job) {
  try {
    scene.set_frame(frame);
    return true;
  } catch (const InputError& error) {
    job.warn(fmt::format("frame {} is not tracked: {}", frame, error.what()));
    return false;
  }
}

/// Each pose becomes a key at once, so that the guesses after it follow the curve through it.
TrackUpdate run_as_autoscoper(gpu::Device& device, const BatchWork& work, const BatchPass& pass,
                              const TrackOptions& options, const Job& job) {
  ClassicScene scene(device, work.trial, job);
  ClassicScorer scorer(scene);
  const ClassicOptions search{
      .use_swarm = options.method == Method::kSwarm, .repeats = pass.repeats, .seed = options.seed};
  const int step = pass.last_frame < pass.first_frame ? -1 : 1;
  const int count = step * (pass.last_frame - pass.first_frame) + 1;
  Tracks known = work.track.poses();
  Tracks found(known.size(), Track(work.trial.frame_count()));
  for (int done = 0; done < count && !job.stopped(); job.progress(++done, count)) {
    const int frame = pass.first_frame + step * done;
    if (!show_frame(scene, frame, job)) continue;
    for (const int index : options.bones) {
      const Bone& bone = work.trial.bones[index];
      const std::optional<Pose> guess = autoscoper_guess(known[index], frame, step, pass.guess, bone.centre);
      if (!guess) {
        throw InputError(work.entry.start,
                         fmt::format("it has no pose for {}; give it one, or use --method auto", bone.name));
      }
      const ClassicResult result = scorer.optimise(index, *guess, search, {.stop = job.stop});
      if (job.stopped()) break;
      if (result.cost) {
        known[index][frame] = found[index][frame] = result.pose;
      } else {
        job.warn(fmt::format("frame {} is not tracked: no camera sees {}", frame, bone.name));
      }
    }
  }
  return {NamedTrack::of_poses("", found)};
}

TrackUpdate run_automatic(gpu::Device& device, const BatchWork& work, TrackOptions options, const Job& job) {
  options.finds_appearance = false;
  Tracked tracked = track_from(device, work.trial, work.track, options, job);
  for (const ReviewRange& range : ranges_to_read(tracked.result.poses)) {
    job.warn(fmt::format("review {} in frames {} to {}: {}", bone_text(range, bone_names(work.trial)),
                         range.first, range.last, range.flag));
  }
  return std::move(tracked.update);
}

bool holds_filters(const std::filesystem::path& file, const FilterSettings& filters) {
  try {
    return format_filters(read_filters(file)) == format_filters(filters);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

BatchFile read_batch(const std::filesystem::path& file, const Job& job) {
  return parse_batch(read_text(file), job);
}

BatchWork prepare_batch(const BatchFile& batch, const BatchTrial& entry, const TrialSettings& settings,
                        const Job& job) {
  RunFiles files;
  Project project = open_trial(entry.trial, {.trial = settings, .need = Need::kProject}, files, job).project;
  for (CameraSource& camera : project.cameras) {
    const std::filesystem::path file = batch_filter_file(batch, camera.calibration);
    if (is_present(file)) {
      camera.filters = read_filters(file, camera.filters);
    } else if (camera.filters == FilterSettings{}) {
      job.warn(fmt::format("{} is missing, so its camera is tracked without filters", file.string()));
    }
  }
  for (const auto& [bone, pivot] : entry.pivots) {
    if (bone >= std::ssize(project.bones)) {
      throw InputError(batch.file, fmt::format("there is a Pivot for bone {}, and the trial has {} bones",
                                               bone, project.bones.size()));
    }
    project.bones[bone].pivot = pivot;
  }
  if (project.bones.empty()) throw InputError(project.file, "the trial has no bones; add a VolumeFile");
  BatchWork work{.entry = entry, .trial = load_trial(project, job)};
  const TrackLayout& layout = entry.layout;
  TrackFile start =
      read_track_file(entry.start, {layout.unit, layout.radians, layout.matrix, layout.by_rows});
  warn_of_format_1_length(entry.start, static_cast<int>(start.tracks.front().size()), project, work.trial,
                          job);
  work.track = NamedTrack::of_poses("", fit_to_trial(entry.start, std::move(start), work.trial));
  for (const BatchPass& pass : entry.passes) {
    if (std::max(pass.first_frame, pass.last_frame) < work.trial.frame_count()) continue;
    throw InputError(batch.file,
                     fmt::format("TrackingOptions asks for frames {} to {}, and the trial has 0 to {}",
                                 pass.first_frame, pass.last_frame, work.trial.frame_count() - 1));
  }
  files.add_input(entry.start, "the starting track");
  files.claim_output(batch_result_file(entry));
  return work;
}

int run_batch(gpu::Device& device, BatchWork& work, const std::vector<int>& bones, Method method,
              std::uint64_t seed, const Job& job) {
  int found = 0;
  for (const BatchPass& pass : work.entry.passes) {
    const TrackOptions options{.method = method,
                               .first_frame = pass.first_frame,
                               .last_frame = pass.last_frame,
                               .bones = bones,
                               .fixed_cameras = true,
                               .seed = seed};
    if (job.stopped()) break;
    const TrackUpdate update = method == Method::kAuto ? run_automatic(device, work, options, job)
                                                       : run_as_autoscoper(device, work, pass, options, job);
    for (const Track& poses : update.results.poses())
      found +=
          static_cast<int>(std::ranges::count_if(poses, [](const auto& pose) { return pose.has_value(); }));
    merge(work.track, update);
  }
  return found;
}

std::filesystem::path save_batch_result(const BatchWork& work, const Job& job) {
  std::filesystem::path file = destination(batch_result_file(work.entry), job.stopped());
  NamedTrack track = work.track;
  for (int bone = 0; work.entry.interpolate && bone < track.bone_count(); ++bone)
    track.edit(bone).fill_with_curve(work.trial.bones[bone].centre, work.trial.frame_count());
  write_track(file, track, work.trial.frame_count(), {}, format_of(work.entry.layout), job);
  return file;
}

void write_batch(const std::filesystem::path& file, BatchTrial entry, const Project& project,
                 OtherFilters other_filters, RunFiles& files) {
  if (extension_of(file) != ".xml") throw InputError(file, "a batch file's name ends in .xml");
  files.claim_output(file, FileKind::kBatch);
  for (int bone = 0; bone < std::ssize(project.bones); ++bone) {
    if (const std::optional<Pose>& pivot = project.bones[bone].pivot) entry.pivots[bone] = *pivot;
  }
  const BatchFile batch{.file = file, .trials = {std::move(entry)}};
  std::map<std::filesystem::path, FilterSettings> to_write;
  for (const CameraSource& camera : project.cameras) {
    const std::filesystem::path filters = batch_filter_file(batch, camera.calibration);
    if (has_content(filters) &&
        (other_filters == OtherFilters::kKeep || holds_filters(filters, camera.filters)))
      continue;
    if (has_content(filters) && other_filters == OtherFilters::kRefuse)
      throw InputError(filters,
                       "it holds other filters, and would be replaced; choose another folder or remove it");
    if (to_write.insert_or_assign(filters, camera.filters).second)
      files.claim_output(filters, FileKind::kFilters);
  }
  for (const auto& [name, filters] : to_write) write_filters(name, filters);
  write_file(file, format_batch(batch));
}

}  // namespace bonetrack
